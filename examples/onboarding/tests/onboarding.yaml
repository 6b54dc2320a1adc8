workflow: onboarding
mocks:
  - {tool: gitea.org_list_teams, result: [{id: 1, name: Owners}, {id: 7, name: sales}]}
  - {tool: gitea.user_get, result: {login: "${args.username}", email: anna@example.com}}
  - {tool: gitea.org_add_team_member}
  - {tool: gitea.org_remove_team_member}
  - {tool: gitea.issue_create_comment, result: {id: 1}}
  - {tool: mail.send, result: {id: 1@example.com}}
cases:
  - name: access is given on the first day
    now: 2027-01-25T09:00:00Z
    input: &request {org: acme, repo: people, issue: 1, request: "Login: anna\nTeam: sales\nStart: 2027-02-01"}
    decisions: [{action: approve, roles: [it]}]
    expect:
      - effects.map(e, e.tool) == ['gitea.org_add_team_member', 'mail.send', 'gitea.issue_create_comment']
      - effects[0].args.id == 7 && elapsed > duration('6d')

  - name: an unknown team goes to a person
    now: 2027-01-25T09:00:00Z
    input: {<<: *request, request: "Login: anna\nTeam: Vertrieb\nStart: 2027-02-01"}
    decisions:
      - {action: answer, roles: [hr], input: {login: anna, team: sales, start: 2027-02-01}}
      - {action: approve, roles: [it]}
    expect: [result.summary == 'anna joined sales']

  - name: without approval nothing is written
    now: 2027-01-25T09:00:00Z
    input: *request
    decisions: [{action: reject, roles: [it], reason: The contract is not signed.}]
    expect: [error.kind == 'declined', size(effects) == 0]
