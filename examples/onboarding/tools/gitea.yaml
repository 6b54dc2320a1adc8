# Imported from Gitea's own description of its API (MIT licence, The Gitea Authors). The keys pages, key, check, undo and idempotent were added.
imported: Gitea API 1.25.5

tools:
  gitea.org_list_teams:
    description: List an organization's teams
    effect: read
    connection: gitea
    input:
      org: {type: string, description: name of the organization}
      page: {type: integer, optional: true, description: "page number of results to return (1-based)"}
      limit: {type: integer, optional: true, description: page size of results}
    returns: {type: [array, "null"], items: {$ref: gitea.Team}}
    http:
      method: GET
      path: /orgs/${args.org}/teams
      query: {page: "${args.?page}", limit: "${args.?limit}"}
      pages: {items: response.body, query: {page: "${page + 1}"}}

  gitea.issue_get_comments:
    description: List all comments on an issue
    effect: read
    connection: gitea
    input:
      owner: {type: string, description: owner of the repo}
      repo: {type: string, description: name of the repo}
      index: {type: integer, description: index of the issue}
      since: {type: string, optional: true, description: "if provided, only comments updated since the specified time are returned."}
      before: {type: string, optional: true, description: "if provided, only comments updated before the provided time are returned."}
    returns: {type: [array, "null"], items: {$ref: gitea.Comment}}
    http:
      method: GET
      path: /repos/${args.owner}/${args.repo}/issues/${args.index}/comments
      query: {since: "${args.?since}", before: "${args.?before}"}

  gitea.issue_create_comment:
    description: Add a comment to an issue
    effect: write
    connection: gitea
    input:
      owner: {type: string, description: owner of the repo}
      repo: {type: string, description: name of the repo}
      index: {type: integer, description: index of the issue}
      body: {$ref: gitea.CreateIssueCommentOption.input}
    returns: {$ref: gitea.Comment}
    http: {method: POST, path: "/repos/${args.owner}/${args.repo}/issues/${args.index}/comments", body: "${args.body}"}
    key: ${args.owner}/${args.repo}/${args.index}/${sha256(args.body.body)}
    check:
      call: gitea.issue_get_comments
      with: {owner: "${args.owner}", repo: "${args.repo}", index: "${args.index}"}
      found: result.exists(c, c.body == args.body.body)
      result: ${result.filter(c, c.body == args.body.body)[0]}

  gitea.org_list_team_member:
    description: List a particular member of team
    effect: read
    connection: gitea
    input:
      id: {type: integer, description: id of the team}
      username: {type: string, description: username of the user whose data is to be listed}
    returns: {$ref: gitea.User}
    http: {method: GET, path: "/teams/${args.id}/members/${args.username}"}

  gitea.org_add_team_member:
    description: Add a team member
    effect: write
    connection: gitea
    input: {id: {type: integer, description: id of the team}, username: {type: string, description: username of the user to add to a team}}
    http: {method: PUT, path: "/teams/${args.id}/members/${args.username}"}
    check: {call: gitea.org_list_team_member, with: {id: "${args.id}", username: "${args.username}"}, first: true}
    undo: {call: gitea.org_remove_team_member, with: {id: "${args.id}", username: "${args.username}"}}

  gitea.org_remove_team_member:
    description: Remove a team member
    effect: write
    connection: gitea
    input:
      id: {type: integer, description: id of the team}
      username: {type: string, description: username of the user to remove from a team}
    http: {method: DELETE, path: "/teams/${args.id}/members/${args.username}"}
    idempotent: true

  gitea.user_get:
    description: Get a user
    effect: read
    connection: gitea
    input: {username: {type: string, description: username of the user whose data is to be listed}}
    returns: {$ref: gitea.User}
    http: {method: GET, path: "/users/${args.username}"}

schemas:
  gitea.Attachment:
    type: object
    properties:
      browser_download_url: string
      created_at: string
      download_count: integer
      id: integer
      name: string
      size: integer
      uuid: string

  gitea.Comment:
    type: object
    properties:
      assets: {type: array, items: {$ref: gitea.Attachment}}
      body: string
      created_at: string
      html_url: string
      id: integer
      issue_url: string
      original_author: string
      original_author_id: integer
      pull_request_url: string
      updated_at: string
      user: {$ref: gitea.User}

  gitea.CreateIssueCommentOption.input:
    type: object
    description: CreateIssueCommentOption options for creating a comment on an issue
    required: [body]
    additionalProperties: false
    properties: {body: string}

  gitea.Organization:
    type: object
    properties:
      avatar_url: string
      description: string
      email: string
      full_name: string
      id: integer
      location: string
      name: string
      repo_admin_change_team_access: boolean
      username: string
      visibility: string
      website: string

  gitea.Team:
    type: object
    properties:
      can_create_org_repo: boolean
      description: string
      id: integer
      includes_all_repositories: boolean
      name: string
      organization: {$ref: gitea.Organization}
      permission: string
      units: {type: array, items: string}
      units_map: {type: object, additionalProperties: string}

  gitea.User:
    type: object
    properties:
      active: boolean
      avatar_url: string
      created: string
      description: string
      email: string
      followers_count: integer
      following_count: integer
      full_name: string
      html_url: string
      id: integer
      is_admin: boolean
      language: string
      last_login: string
      location: string
      login: string
      login_name: string
      prohibit_login: boolean
      restricted: boolean
      source_id: integer
      starred_repos_count: integer
      visibility: string
      website: string
