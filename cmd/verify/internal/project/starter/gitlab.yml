# Runs the gate of rankspec.toml on each merge request, and on the default branch, whose results GitLab
# compares with. The reports are artifacts, which need no token, so a fork's merge request gets them too.
rankspec:
  image: golang:1
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - go install github.com/rankspec/rankspec/cmd/verify@VERSION
    # Start your rankers here, if they run in this job. A fork's pipeline has none of your variables.
    - verify gate
  artifacts:
    when: always
    expose_as: rankspec report
    paths:
      - rankspec-report/
    reports:
      junit: rankspec-report/junit.xml
