# The commands of interface-migration. Its file tools come with the workspace.

tools:
  repo.test:
    description: Test one interface, such as stock, or with no name, all of them.
    effect: read
    connection: repo
    input: {name: {type: string, default: "", pattern: '^[\w-]*$'}}
    command: {argv: [sh, tests/run.sh, "${args.name}"], env: &path {PATH: "/usr/bin:/bin"}}

  repo.start:
    description: Make the repository if need be, and say where the work stands.
    effect: write
    connection: repo
    command: {argv: [sh, tests/start.sh], env: *path}
    outcomes: &must_succeed [{when: response.status != 0, then: rejected}]
    settle: 1s
    idempotent: true

  repo.commit:
    description: Commit all changes.
    effect: write
    connection: repo
    input: {message: string}
    command: {argv: [sh, tests/commit.sh, "${args.message}"], env: *path}
    outcomes: *must_succeed
    settle: 1s
    idempotent: true
