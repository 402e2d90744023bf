/** The options with which Claude Code takes each command as read-only. One that ends in `=` takes a value. */
export const READ_ONLY_OPTIONS: Record<string, string> = {
  'git diff': `
    -l -p -s -u -B -C -D -G= -M -O= -R -S= --stat --numstat --shortstat --name-only --name-status --color
    --no-color --dirstat --summary --patch-with-stat --word-diff --word-diff-regex= --color-words --no-renames
    --no-ext-diff --check --ws-error-highlight= --full-index --binary --abbrev= --break-rewrites --find-renames
    --find-copies --find-copies-harder --irreversible-delete --diff-algorithm= --histogram --patience --minimal
    --ignore-space-at-eol --ignore-space-change --ignore-all-space --ignore-blank-lines --inter-hunk-context=
    --function-context --exit-code --quiet --cached --staged --pickaxe-regex --pickaxe-all --no-index
    --relative= --diff-filter=`,
  'git log': `
    -n= -p -s -G= -S= --oneline --graph --decorate --no-decorate --date= --relative-date --all --branches --tags
    --remotes --since= --after= --until= --before= --max-count= --author= --committer= --grep= --abbrev-commit
    --full-history --dense --sparse --simplify-merges --ancestry-path --source --first-parent --merges
    --no-merges --reverse --walk-reflogs --skip= --max-age= --min-age= --no-min-parents --no-max-parents
    --follow --no-walk --left-right --cherry-mark --cherry-pick --boundary --topo-order --date-order
    --author-date-order --stat --numstat --shortstat --name-only --name-status --color --no-color --no-ext-diff
    --pickaxe-regex --pickaxe-all --diff-filter= --patch --no-patch --format= --pretty=`,
  'git show': `
    -m -p -s --oneline --graph --decorate --no-decorate --date= --relative-date --abbrev-commit --first-parent
    --stat --numstat --shortstat --name-only --name-status --color --no-color --word-diff --word-diff-regex=
    --color-words --no-ext-diff --quiet --diff-filter= --patch --no-patch --raw --format= --pretty=`,
  'git rev-list': `
    -n= --oneline --graph --all --branches --tags --remotes --since= --after= --until= --before= --max-count=
    --author= --committer= --grep= --abbrev-commit --full-history --dense --sparse --ancestry-path --source
    --first-parent --merges --no-merges --reverse --walk-reflogs --skip= --max-age= --min-age= --no-min-parents
    --no-max-parents --count --min-parents= --max-parents= --format= --pretty=`,
  'git shortlog': `
    -c -e -n -s --all --branches --tags --remotes --since= --after= --until= --before= --author= --committer
    --no-merges --numbered --summary --email --group= --format=`,
  'git reflog': `
    -n= --oneline --graph --decorate --no-decorate --date= --relative-date --all --branches --tags --remotes
    --since= --after= --until= --before= --max-count= --author= --committer= --grep=`,
  'git stash list': `
    -n= --oneline --graph --decorate --no-decorate --date= --relative-date --all --branches --tags --remotes
    --max-count=`,
  'git stash show': `
    -p -s --stat --numstat --shortstat --name-only --name-status --color --no-color --word-diff
    --word-diff-regex= --no-ext-diff --abbrev= --diff-filter= --patch --no-patch`,
  'git rev-parse': `
    --verify --short= --abbrev-ref --symbolic --symbolic-full-name --show-toplevel --show-cdup --show-prefix
    --git-dir --git-common-dir --absolute-git-dir --is-inside-work-tree --is-inside-git-dir --is-bare-repository
    --is-shallow-repository`,
  'git config --get': `
    -z --local --global --system --worktree --default= --type= --bool --int --bool-or-int --path --null
    --name-only --show-origin --show-scope`,
  'git status': `
    -b -s -u= -v -M= --verbose --short --branch --ahead-behind --porcelain --long --untracked-files= --ignored
    --ignore-submodules= --column --no-renames --find-renames= --no-ahead-behind --no-column --renames`,
  'git blame': `
    -e -f -l -n -p -s -t -w -C -L= -M --incremental --root --show-stats --score-debug --show-name --show-number
    --porcelain --line-porcelain --show-email --ignore-rev= --ignore-revs-file= --abbrev=`,
  'git branch': `
    -a -i -l -r -v --merged --no-merged --points-at= --verbose --color --remotes --contains= --no-contains=
    --all --list --show-current --column --sort= --ignore-case --no-color --no-column --no-abbrev`,
  'git tag': `
    -i -l -n= --contains= --no-contains= --points-at= --column --no-column --sort= --merged= --no-merged= --list
    --ignore-case`,
  'git ls-files': `
    -c -d -f -i -k -m -o -s -t -u -v -x= -z -X= --cached --deleted --modified --others --ignored --stage
    --killed --directory --eol --unmerged --exclude= --exclude-from= --exclude-per-directory= --exclude-standard
    --full-name --recurse-submodules --error-unmatch --abbrev= --debug`,
  'git ls-remote': '-b -h -q -t --heads --tags --refs --quiet --exit-code --get-url --symref',
  'git describe':
    '--tags --contains --abbrev= --dirty --long --exact-match --candidates= --match= --exclude= --always --broken',
  'git cat-file': '-e -p -s -t --batch-check',
  'git for-each-ref': '--points-at= --merged= --no-merged= --contains= --no-contains= --count= --sort= --format=',
  'git grep': `
    -c -e= -h -i -l -n -o -q -v -w -A= -B= -C= -E -F -G -H -L -P --cached --no-index --untracked
    --recurse-submodules --invert-match --ignore-case --word-regexp --max-depth= --extended-regexp
    --basic-regexp --fixed-strings --perl-regexp --line-number --full-name --files-with-matches
    --files-without-match --only-matching --count --color --no-color --break --heading --context= --before-context=
    --after-context= --threads= --and --or --not --quiet`,
  'git merge-base': '--all --octopus --is-ancestor --independent --fork-point',
  'git worktree list': '-v --porcelain --verbose --expire=',
  grep: `
    -a -b -c -d= -e= -f= -h -i -l -m= -n -o -q -r -s -u -v -w -x -z -A= -B= -C= -D= -E -F -G -H -I -L -P -R -T
    -U -V -Z --extended-regexp --fixed-strings --basic-regexp --perl-regexp --regexp= --file= --ignore-case
    --no-ignore-case --word-regexp --line-regexp --null-data --no-messages --invert-match --version --help
    --max-count= --byte-offset --line-number --line-buffered --with-filename --no-filename --label=
    --only-matching --quiet --silent --binary-files= --text --directories= --devices= --recursive
    --dereference-recursive --include= --exclude= --exclude-from= --exclude-dir= --files-without-match
    --files-with-matches --count --initial-tab --null --before-context= --after-context= --context=
    --group-separator= --no-group-separator --color= --colour= --binary`,
  sort: `
    -b -c -d -f -g -h -i -k= -m -n -r -s -t= -u -z -C -M -R -S= -V --ignore-leading-blanks --dictionary-order
    --ignore-case --general-numeric-sort --ignore-nonprinting --month-sort --human-numeric-sort --numeric-sort
    --random-sort --reverse --sort= --version-sort --batch-size= --check --key= --merge --stable --buffer-size=
    --field-separator= --parallel= --unique --zero-terminated --help --version`,
  date: '-d= -r= -u -I -R --utc --universal --date= --debug --rfc-email --rfc-3339= --reference= --help --version',
  base64: '-b= -d -h -i= -w= -D --decode --ignore-garbage --wrap= --help --version',
  sha256sum: `
    -b -c -t -w -z --binary --check --tag --text --zero --ignore-missing --quiet --status --strict --warn --help
    --version`,
  rg: `
    -a -c -d= -e= -f= -g= -h -i -l -m= -n -o -q -t= -u -v -w -A= -B= -C= -F -H -L -S -T= --regexp= --ignore-case
    --smart-case --fixed-strings --word-regexp --invert-match --count --files-with-matches --files-without-match
    --line-number --only-matching --after-context= --before-context= --context= --heading --no-heading --quiet
    --column --glob= --type= --type-not= --type-list --hidden --no-ignore --max-count= --max-depth= --text
    --follow --color= --json --stats --help --version --debug`,
  file: `
    -b -c -h -i -k -l -n -p -r -s -v -F= -L --brief --mime --mime-type --mime-encoding --dereference --help
    --version`,
  ps: `
    -a -c -d -f -g= -j -l -m -n= -p= -q= -s= -t= -u= -w -y -A -C= -F -G= -H -L -N -T -U= -V --sort= --forest
    --help`,
  tree: `
    -a -c -d -f -g -h -i -l -n -p -q -r -s -t -u -v -x -A -C -D -F -H= -I= -J -L= -N -P= -Q -S -T= -U -X
    --noreport --dirsfirst --gitignore --prune --du --charset= --filelimit= --help --version`,
  fd: `
    -a -c= -d= -e= -g -h -i -j= -o= -p -q -s -t= -E= -F -H -I -L -S= -V --hidden --no-ignore --type=
    --extension= --max-depth= --exclude= --glob --ignore-case --absolute-path --full-path`,
  hostname: '-a -d -f -h -i -s -v -A -I -V',
  pgrep: '-a -c -d= -f -g= -i -l -n -o -r= -s= -t= -u= -v -w -x -F= -G= -L -O= -P= -U= -V --full --list-full --exact',
  'docker logs': '-f -n= -t --follow --tail= --timestamps --since= --until=',
  'docker inspect': '-f= -s --format= --type= --size',
  'git remote': '-v --verbose',
  'git remote show -n': '',
  man: '-a -d -f -h -k -s= -w -S= --all --whatis --apropos',
  netstat: '-a -f= -g -i -l -m -n -r -s -v -I= -L',
  ss: '-a -l -n -p -t -u -x -s -4 -6 -e -o -m -i -H --all --listening --numeric --processes --tcp --udp',
  lsof: '-a -c= -i -l -n -p= -s -t -u= -P -F -U',
  tput: '',
  help: '',
};
