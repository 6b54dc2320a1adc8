version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errorlint
    - gocritic
    - intrange
    - modernize
    - noctx
    - nolintlint
    - revive
    - rowserrcheck
    - sloglint
    - testifylint
    - unconvert
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        - (*database/sql.Tx).Rollback
        - (*mime/multipart.Form).RemoveAll
    modernize:
      disable: [stringsbuilder] # the loops are short, and += reads better
    testifylint:
      disable:
        - encoded-compare # JSONEq would round the numbers whose digits are under test
        - require-error # callbacks and goroutines must not stop the test
  exclusions:
    presets:
      - std-error-handling

formatters:
  enable:
    - gofumpt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - github.com/bridle/bridle

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
