# Commits what has changed, if anything has.
set -e
git add --all
git diff --cached --quiet || git -c user.name=Bridle -c user.email=bridle@example.invalid commit --quiet --message "$1"
git log --oneline -1
