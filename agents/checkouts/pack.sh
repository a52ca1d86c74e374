# Packs a clone's commits and uncommitted work into OUTBOX/pack, and prints the commit on top.
# Usage, in the clone: sh pack.sh OUTBOX COMMIT_TO_LEAVE_OUT...
#
# git never opens .git as a repository, so none of its settings or hooks count. `git add` and
# `git status` would start git inside nested repositories, so only plumbing is used.
set -eu
outbox=$1
shift
theirs=$PWD/.git
export GIT_DIR="$outbox/git"
git init --quiet --bare --template=
git config core.bare false
git config core.excludesFile "$theirs/info/exclude"
export GIT_WORK_TREE="$PWD"

rmdir "$GIT_DIR/refs/heads"
ln -s "$theirs/refs/heads" "$GIT_DIR/refs/heads"
ln -s "$theirs/packed-refs" "$GIT_DIR/packed-refs"
echo "$theirs/objects" > "$GIT_DIR/objects/info/alternates"

parents=
for name in HEAD MERGE_HEAD; do
    [ -f "$theirs/$name" ] || continue
    head -n 1 "$theirs/$name" > "$GIT_DIR/THEIR_$name"
    commit=$(git rev-parse --quiet --verify "THEIR_$name^{commit}") || continue
    parents="$parents -p $commit"
done

# Their index knows what was added by force, left out of a sparse checkout, or brought by a merge.
for file in "$theirs/index" "$theirs"/sharedindex.*; do
    if [ -f "$file" ]; then cp -p "$file" "$GIT_DIR/"; fi
done
if ! [ -f "$GIT_DIR/index" ] || ! git ls-files > /dev/null 2>&1; then
    rm -f "$GIT_DIR/index"
    git read-tree THEIR_HEAD 2> /dev/null || git read-tree --empty
fi

git diff-files -z --name-only --diff-filter=D --ignore-submodules=all > "$outbox/list"
git update-index -z --force-remove --stdin < "$outbox/list"
git ls-files -z --cached --others --exclude-standard > "$outbox/list"
git update-index -z --add --remove --replace --ignore-skip-worktree-entries --stdin < "$outbox/list"

tree=$(git write-tree)
top=$(git commit-tree $parents -m Snapshot "$tree")
git rev-list --objects --ignore-missing "$top" --not "$@" > "$outbox/list"
git pack-objects --quiet --stdout < "$outbox/list" > "$outbox/pack"
echo "$top"
