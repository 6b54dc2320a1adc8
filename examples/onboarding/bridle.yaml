version: 1
timezone: Europe/Berlin
on_failure: pause

connections:
  gitea:
    http:
      base_url: ${env.GITEA_URL}/api/v1
      auth: {bearer: "${env.GITEA_TOKEN}"}
  mail:
    mail: {from: IT <it@example.com>, smtp: "${env.SMTP_SERVER}"}

triggers:
  - webhook: gitea
    auth: gitea
    secret: ${env.GITEA_SECRET}
    when: headers['x-gitea-event'] == 'issues' && body.action == 'opened'
    id: ${body.issue.id}
    workflow: onboarding
    with:
      org: ${body.repository.owner.login}
      repo: ${body.repository.name}
      issue: ${body.issue.number}
      request: ${body.issue.body}

policy:
  - {tools: [gitea.org_add_team_member], then: approve, by: it, reason: A team gives access to its repositories.}
