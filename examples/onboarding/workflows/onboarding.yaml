name: onboarding
description: Give a new colleague access on their first day, and welcome them.
input: {org: string, repo: string, issue: integer, request: string}
undo_on_failure: true
steps:
  - id: asked
    set:
      login: ${input.request.extract(r'(?im)^login:[ \t]*@?([\w.-]+)').orValue('')}
      team: ${input.request.extract(r'(?im)^team:[ \t]*([\w.-]+)').orValue('')}
      start: ${input.request.extract(r'(?im)^start:[ \t]*(\d{4}-\d\d-\d\d)').orValue('')}
  - id: teams
    call: gitea.org_list_teams
    with: {org: "${input.org}"}

  - id: corrected
    if: steps.asked.login == '' || steps.asked.start == '' || !steps.teams.exists(t, t.name == steps.asked.team)
    ask:
      title: Who starts when, and in which team?
      by: hr
      show: {request: "${input.request}", teams: "${steps.teams.map(t, t.name)}"}
      output: {login: string, team: string, start: date}
    verify: steps.teams.exists(t, t.name == result.team)
  - id: new
    set: ${steps.?corrected.orValue(steps.asked)}

  - id: first_day
    sleep: {until: "${steps.new.start}"}
  - id: account
    call: gitea.user_get
    with: {username: "${steps.new.login}"}
  - id: access
    call: gitea.org_add_team_member
    with: {id: "${steps.teams.indexBy(t, t.name)[steps.new.team].id}", username: "${steps.account.login}"}
    show: {person: "${steps.account.email}", team: "${steps.new.team}"}

  - id: welcome
    call: mail.send
    with:
      to: ${steps.account.email}
      subject: Welcome to the team ${steps.new.team}
      text: You can now reach your team's repositories in ${input.org}.
  - id: report
    call: gitea.issue_create_comment
    with:
      owner: ${input.org}
      repo: ${input.repo}
      index: ${input.issue}
      body: {body: "${steps.account.login} is in the team ${steps.new.team}, and was welcomed."}
result: {summary: "${steps.account.login} joined ${steps.new.team}"}
