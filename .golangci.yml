version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocognit
    - gocritic
    - intrange
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      enable-default-rules: true
      rules:
        - name: dot-imports
          arguments:
            - allowedPackages: [github.com/onsi/ginkgo/v2, github.com/onsi/gomega, github.com/rankspec/rankspec/spec/property]
    staticcheck:
      dot-import-whitelist: [github.com/onsi/ginkgo/v2, github.com/onsi/gomega, github.com/rankspec/rankspec/spec/property]
    # Imports point one way: cmd/verify → conformance → fixtures → impl. Only tests import spec.
    depguard:
      rules:
        impl:
          files: ["${base-path}/impl/**"]
          deny:
            - pkg: github.com/rankspec/rankspec/fixtures
            - pkg: github.com/rankspec/rankspec/conformance
            - pkg: github.com/rankspec/rankspec/cmd
        fixtures:
          files: ["${base-path}/fixtures/**"]
          deny:
            - pkg: github.com/rankspec/rankspec/conformance
            - pkg: github.com/rankspec/rankspec/cmd
        conformance:
          files: ["${base-path}/conformance/**"]
          deny:
            - pkg: github.com/rankspec/rankspec/cmd
        product:
          files: ["!$test", "!${base-path}/spec/**"]
          deny:
            - pkg: github.com/rankspec/rankspec/spec
              desc: only tests import spec
            - pkg: github.com/onsi
              desc: Ginkgo and Gomega never reach the binary
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]
    rules:
      # A Describe block is an outline, and its nested closures are not branches.
      - path: ^spec/.*_test\.go
        linters: [gocognit]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/rankspec/rankspec]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

run:
  allow-parallel-runners: true
