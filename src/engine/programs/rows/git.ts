import type { Rows } from '../row.ts';

const DRY = '-n|--dry-run+idle';
const DIFF = `+reader --output=write --ext-diff|--textconv+writer -p|-u|--patch|-U|--unified|--word-diff+patch
  --stat|--numstat|--shortstat|--name-only|--name-status|-s|--no-patch|--quiet+names -L=object+patch
  -S|-G|--grep|--author|--since|--until|-n|--max-count= --format|--pretty?text object`;
const MESSAGE = '-m|--message= -F|--file=read';

/** git, and the hosts' own tools. */
export const GIT: Rows = `
git|hub: +ordered +abbreviates -C=folder -c=setting --config-env=setting
  --git-dir|--work-tree|--namespace|--attr-source=
  -p|--paginate|-P|--no-pager|--bare|--no-optional-locks|--literal-pathspecs|--no-replace-objects -v|--version|-h+idle
  text

git status|rev-parse|rev-list|ls-files|ls-tree|merge-base|describe|shortlog|show-ref|for-each-ref|name-rev: +reader text
git check-ignore|check-attr|count-objects|cherry|show-branch|var|version|verify-commit|verify-tag: +reader text
git diff|show|log|whatchanged|diff-tree|diff-index|diff-files|range-diff: ${DIFF}
git diff|show: +patch
git cat-file: +reader +patch -e|-t|-s|--batch-check+names --batch --textconv|--filters+writer object
git blame|annotate: +reader -L= --contents=read read
git grep: +reader +searches +recursive +hidden -e=pattern+given -f=read+given -F|--fixed-strings+fixed
  -E|--extended-regexp|-P|--perl-regexp+extended -i|--ignore-case+caseless -v|--invert-match+inverted
  -A|-B|-C=text+inverted -l|-L|--name-only|--files-with-matches|-c|--count|-q|--quiet+names
  --no-index|--no-exclude-standard+ignored -O|--open-files-in-pager?line pattern read
git archive: -o|--output=write --format|--prefix|--remote= --add-file=read text read
git hash-object: -t|--path= read
git add,stage: ${DRY} -f|--force read
git commit: -n|--no-verify -u|-S?text -c|-C|-t=
git commit|tag|merge|notes: ${MESSAGE} text
git cherry-pick|revert|am|apply|init|format-patch|bundle|fsck|maintenance|sparse-checkout|help|config|remote: text
git apply: +patches -p= -R|--reverse+reverse --check|--stat|--numstat|--cached+idle
git credential fill: +reveals text
git credential-store|credential-cache|credential-osxkeychain|credential-manager get: +reveals text
git config: -f|--file=read --blob=object --type|--default=
git remote show|get-url: +reader text
git clone: -b|--branch|--depth|-o|--origin|--reference|--filter|-j= -c|--config=setting -u|--upload-pack=line url write
git fetch|pull|ls-remote: -f|--force+force --depth|-j|--jobs|-s|-X= --upload-pack=line url text
git mv: +consumes +recursive ${DRY} copy

git|hub push: +push ${DRY} -o|--push-option|--repo= --receive-pack|--exec=line url text
git push|clean|reset|checkout|restore|stash|prune|reflog|filter-branch|filter-repo: -h+help
git send-pack|http-push: +push --dry-run+idle text
git subtree: -P|--prefix|-m|--message=
git subtree|subrepo|lfs|annex push: +push --dry-run+idle text
git svn dcommit: +push ${DRY}
git p4 submit: +push ${DRY}
gh-pages: +push -n|--no-push|-V|--version|-h+idle text
mkdocs gh-deploy: +push -h+help text
lerna version: +push --no-push|--no-git-tag-version+idle text
gt submit|ss: +push --dry-run+idle text
gt merge: +merge --dry-run+idle text
git town sync|ship|propose: +push --dry-run|--no-push+idle text
git flow feature|release|hotfix publish: +push text
jj git push: +push --dry-run+idle
git cl upload|land: +push text
git branchless submit: +push ${DRY} text
git spr update: +push text
git annex sync: +push --no-push+idle text
glab mr create: --push|-f|--fill+push text
git machete traverse|advance: --push+push text
git review: +push -d|--download|-x|--cherrypick|-m|--compare|-l|--list|-s|--setup|-n|--dry-run|-h+idle text
ghstack submit|land: +push text
sl|dolt push: +push text
repo upload: +push ${DRY} text
docusaurus deploy: +push text
mike deploy|delete|alias|set-default: -p|--push+push text
ghp-import: -p|--push+push
bumpp: +push --no-push|-h|-v|--version+idle text

git|hub reset: --hard|--merge+discard --soft|--mixed|--keep+gentle text
git|hub checkout: -f|--force+discard -b|--orphan=text+branch -B=text+branch -t|--track|--detach+branch
  -p|--patch|--ours|--theirs|-2|-3+paths --pathspec-from-file=read+paths --conflict= text
git switch: -f|--force|--discard-changes+discard -c|--create|--orphan|--conflict= -C|--force-create= text
git restore: -S|--staged+staged -W|--worktree+worktree -s|--source|--conflict= -p|--patch+paths
  --pathspec-from-file=read+paths text
git|hub clean: +discard ${DRY} -x|-X+ignored -e|--exclude= text
git rm: ${DRY} -f|--force+force --cached+staged -r+recursive text
git checkout-index: -f|--force+force --prefix=text+idle --temp+idle text
git sparse-checkout clean: -f|--force+discard ${DRY} text
git read-tree: ${DRY} -u+update --reset+reset text
git submodule deinit|update: -f|--force+discard text
git submodule status|summary: +reader text

git stash: -m|--message= -a|--all+ignored text
git stash list: +reader text
git stash show: ${DIFF}
git stash push|save|pop|apply|branch: text
git stash drop|clear: +drop text
git branch: -D+drop -d|--delete+delete -f|--force+force -M|-C+replaces -m|--move|-c|--copy+branch
  -u|--set-upstream-to|--format|--sort= text
git worktree list: +reader text
git worktree add: -b= -B= text
git worktree prune|move|lock|unlock|repair: text
git worktree remove: -f|--force+drop text
git delete-branch: +drop text
git update-ref: -d+drop -m= text

git reflog: +reader text
git reflog show|list|exists: +reader text
git reflog expire|delete|drop: +erase-history ${DRY} text
git prune: +erase-history ${DRY} --expire= text
git prune-packed|pack-refs: text
git gc: --prune?text text
git lfs prune: -f|--force+erase-history -d|--dry-run+idle text
git repack: --unpack-unreachable|--cruft-expiration= --cruft text
git filter-branch: +erase-history --tree-filter|--index-filter|--env-filter|--msg-filter|--commit-filter=line text
git filter-repo: +erase-history --dry-run|--analyze|--version+idle text
git lfs migrate import|export: +erase-history --no-rewrite+idle text
git obliterate: +erase-history text
bfg|git-filter-repo|git_filter_repo: +erase-history --version|--dry-run|--analyze+idle text

git submodule foreach: +moves lines
repo forall: +moves -c|--command=lines text
git rebase: -x|--exec=line --onto|-s|--strategy|-X= text
git bisect run: command
git difftool|mergetool: -x|--extcmd=line text
git for-each-repo: +moves --config= again

gh|glab: -R|--repo|--hostname= -h+help -t|--title|-b|--body|-d|--description|-q|--jq|--json= --body-file=read text
gh pr view|list|checks|diff|status: +reader text
gh run view|list|watch: +reader text
gh issue view|list|status: +reader text
gh repo|release|workflow view|list: +reader text
gh search code|commits|issues|prs|repos: +reader text
gh label|cache list: +reader text
glab mr|issue|release|ci view|list: +reader text
gh pr|issue create|edit|comment|review: -F=read text
gh pr merge: +merge -d|--delete-branch --disable-auto+idle text
glab mr merge,accept: +merge -d text
tea pr,pulls merge: +merge text
gh|glab|hub|tea release create,new|upload: +publish -n|--notes= -F|--notes-file=read text read
gh release edit: text
gh|glab release delete|delete-asset: +destroy text
gh|glab repo delete: +destroy text
gh|glab project delete: +destroy text
gh secret delete,remove: +destroy text
gh secret set: -f|--env-file=read text
gh config get: -h|--host= @oauth_token+reveals text
gh gist view: text
gh codespace,cs delete: +destroy text
tea repos,repo delete,rm: +destroy text
hub delete: +destroy text
gh repo sync: --force+push text
gh|glab auth: -h|--hostname=
gh auth token|git-credential: +reveals text
gh|glab auth status: -t|--show-token+reveals text
gh repo create: --push+push text
gh gist create: -f|--filename= read
gh|glab|hub api: -X|--method=method -f|--raw-field|-H|--header= -F|--field=data --input=read text
`;
