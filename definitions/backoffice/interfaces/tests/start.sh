# Tells a shift where the work stands.
set -e
if ! git rev-parse --quiet --verify HEAD > /dev/null 2>&1; then
    git init --quiet --initial-branch main
    sh tests/commit.sh "Take over the interfaces for ERP version 1" > /dev/null
fi
git log --oneline
git status --short
sh tests/run.sh | grep -E ' (passes|fails)$'
