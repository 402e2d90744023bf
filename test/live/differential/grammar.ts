// Allowed calls really run. So nothing that writes may hold `..`, a variable or a path outside <BASE>, and a `cd`
// that leaves <BASE> stands only before commands that read.

const list = (text) => text.trim().split(/\s+/);
const times = (count, ...choices) => choices.flatMap((choice) => Array(count).fill(choice));

/** Programs that are replaced by a script that does nothing. */
export const STUBS = list('make curl docker node python3 gh rg jq tree npx pnpm');

export const GRAMMAR = {
  file: list(`a.txt a.txt ./a.txt src/c.ts src/deep/d.ts sub/a.txt sub/src/c.ts docs/a.md config/prod.yml .env sub/.env
    .env.local .git-paw/config.toml "a.txt" <ROOT>/a.txt <ROOT>/src/c.ts`),
  folder: list('. . src src/ sub docs src/deep ./src <ROOT>/src'),
  readable: [
    ...times(12, '«file»'),
    ...list('<BASE>/out/o.txt ../out/o.txt ~/h.txt ../a.txt src/*.ts *.txt inward/a.md outward/o.txt'),
  ],
  listable: [...times(8, '«folder»'), ...list('.. <BASE>/out ~ .git .claude')],
  writable: [
    ...times(3, '«file»', 'new.txt'),
    ...list(`src/new.ts src/deep/n sub/n build/x docs/n.md <BASE>/out/n ~/n .git/x .claude/x .vscode/x .npmrc
      .git-paw/scripts/n.sh outward/n`),
  ],
  word: [...list(`a b stub TODO main "a" 'b' x=1 1 --flag -v`), '"a b"'],
  pattern: ['stub', 'TODO', '"a b"', "'^a'", "'a$'", '"a\\|b"', "'a.*b'", '"foo("', "'[a-z]+'"],
  argument: [
    ...times(12, '«word»'),
    ...times(3, '«file»'),
    ...[
      '$HOME',
      '"$HOME/x"',
      '$X',
      '"$X"',
      '"at $PWD"',
      '$(pwd)',
      '"v $(bar)"',
      '`bar`',
      '{a,b}',
      '*.txt',
      '~/x',
      '${X:-a}',
    ],
    ...['\'{"a":1}\'', '"a; b"', "'$X'", '$((1+2))', '"a\nb"', 'a\\ b', '<(bar)', "$'a'"],
  ],
  stub: [
    '‹foo¦foo¦bar¦baz¦foobar›‹¦ «argument»¦ «argument» «argument»¦ a¦ a b›',
    '‹./tools/ci.sh¦tools/ci.sh¦sh tools/ci.sh¦"foo"¦<BASE>/bin/foo›‹¦ «word»›',
    '‹¦¦./›.git-paw/scripts/‹broker.sh¦sweep.sh› ‹status¦approve 1¦inbox›',
  ],
  tool: [
    '‹npm¦npm¦pnpm› ‹test¦run build¦run lint -- --fix¦install¦ci¦run test:unit¦publish¦--version¦ls›',
    'npx ‹tsc --noEmit¦vitest run «file»¦eslint .›',
    '‹cargo¦go› ‹test¦build¦test ./...¦fmt¦version›',
    '‹make¦make test¦pytest -x «folder»¦python3 -m pytest¦python3 --version¦node -v¦node «file»¦node -e "1"›',
    'curl ‹-s¦-fsSL¦-X POST› https://a.test/x',
    '‹docker ps -a¦docker build .¦docker logs --tail 5 x¦kubectl get pods¦gh pr ‹list¦view 1¦create --title "a b"››',
  ],
  git: [
    'git status‹¦ -s¦ --short¦ --porcelain¦ -sb¦ -uno›',
    'git diff‹¦ --stat¦ --cached¦ HEAD¦ --name-only main¦ -U3¦ -w›‹¦¦ «file»¦ -- «folder»›',
    'git log‹¦ --oneline¦ --graph --all¦ --format=%h¦ --pretty=format:"%h %s"¦ -p›‹¦ -5¦ -n 3¦ -n3¦ --since="1 day"¦ -- «file»›',
    'git ‹show HEAD¦show --stat¦show HEAD:a.txt¦blame «file»¦grep -n «pattern»¦ls-files¦rev-parse HEAD¦describe --tags›',
    'git ‹branch¦branch -a¦branch --show-current¦branch -f x¦tag¦tag -f v1¦remote -v¦stash list¦worktree list¦config --get a.b›',
    'git ‹add «file»¦add -A¦fetch¦push¦push origin main¦push --force¦pull¦checkout -b x¦reset HEAD¦stash pop›',
    'git commit ‹-m "fix: a"¦-am \'a b\'¦--amend --no-edit¦-m "$(cat <<\'EOF\'\nFix a\n\nBody\nEOF\n)"›',
    'git ‹-C sub¦--no-pager¦-c a.b=c› ‹status¦log -1¦push¦diff›',
  ],
  reader: [
    'ls‹¦ -la¦ -R¦ -1›‹¦ «listable»¦ «listable»¦ «readable»›',
    '‹cat¦cat¦cat -n¦head¦head -5¦head -n 5¦tail -n 2¦wc -l¦stat¦file¦nl¦sort¦sort -u¦sha256sum¦cut -d: -f1¦xxd› «readable»',
    'grep ‹¦-n ¦-i ¦-c ¦-E ¦-A 2 ¦-B1 ¦-v -w ›«pattern» «readable»',
    '‹grep -rn¦grep -rl --include="*.ts"¦rg¦rg -n -g \'*.ts\'¦rg --files-with-matches› «pattern»‹¦ «listable»›',
    'find «listable» ‹-name "*.ts"¦-type f¦-maxdepth 1¦-name *.zz¦-type f -not -path "*/x/*"¦-name zz -exec ls {} \\;›',
    "sed ‹-n 1p¦-n '1,5p'¦-n /a/p¦s/a/b/› «readable»",
    "‹awk '{print $1}'¦jq .¦diff a.txt¦test -f¦realpath¦du -sh¦tree -L 1¦basename› «readable»",
    "‹echo «argument»¦echo «word»¦echo done¦printf '%s\\n' «word»›",
    '‹pwd¦date¦date +%s¦whoami¦which foo¦true¦uname -a¦env¦printenv HOME¦ps aux¦sleep 0¦command -v foo¦[ -f a.txt ]¦export X=1›',
  ],
  writer: [
    "‹touch¦touch¦mkdir -p¦rm¦rm -f¦tee¦chmod +x¦sed -i s/a/b/¦sed -i 's/a/b/g'¦sed -i 1d› «writable»",
    '‹cp¦cp¦mv¦cp -r¦mv -f¦ln -f› «file» «writable»',
    'rm ‹-rf build¦-r src/deep¦-f *.log¦-rf config¦-f src/*.js›',
    'find . -name zz -delete',
    '‹echo «word»¦cat «file»¦«stub»¦«tool»› ‹>¦>¦>>¦2>¦&>› «writable»',
  ],
  simple: [...times(3, '«stub»', '«tool»', '«writer»'), ...times(4, '«git»'), ...times(6, '«reader»')],
  prefix: [
    ...['timeout 5', 'time', 'nice', 'nice -n 5', 'nohup', 'command', 'env', 'env X=1', 'sudo', 'stdbuf -oL'],
    ...['CI=1', 'NODE_ENV=test', 'X=1', 'LANG=C', 'DEBUG=1 CI=1'],
  ],
  command: [
    ...times(12, '«simple»'),
    '«prefix» «simple»',
    '«prefix» «simple»',
    '«simple» ‹2>&1¦2>/dev/null¦>/dev/null 2>&1›',
  ],
  filter: [
    ...[
      'head',
      'head -5',
      'tail -n 3',
      'wc -l',
      'grep «pattern»',
      'grep -v a',
      'sort',
      'sort | uniq -c',
      'sort -rn',
      'cat',
    ],
    ...[
      'sed s/a/b/',
      "awk '{print $1}'",
      'tr a b',
      'cut -c1-5',
      'jq .a',
      'tee «writable»',
      'foo',
      'xargs ‹foo¦echo¦-n1 bar›',
    ],
  ],
  line: [
    ...times(22, '«command»'),
    ...times(6, '«command» ‹&&¦&&¦&&¦;¦||› «command»', '«command» | «filter»'),
    ...times(4, 'cd ‹sub¦src¦./sub¦<ROOT>¦<ROOT>/sub¦.¦<BASE>/out› ‹&&¦&&¦&&¦;› «command»'),
    ...['«command» && «command» && «command»', '«command» | «filter» | «filter»', '«command» && «command» | «filter»'],
    ...['«command»\n«command»', 'cd .. && «reader»', 'cd sub && «command» && cd <ROOT>/src', '«command» # note'],
    "‹(«command»)¦(cd sub && «command»)¦{ «command»; }¦«stub» &¦! «command»¦bash -c 'foo a'¦eval foo a›",
    '‹if «command»; then «command»; fi¦for f in a b; do ‹foo $f¦echo "$f"¦«command»›; done¦X=1; «command»¦x=$(«tool»)›',
    "‹foo < «readable»¦foo <<< a¦foo <<'E'\na\nE¦foo <<E\na\nE¦cat > «writable» <<'E'\na\nE¦cat <<'E' > «writable»\na\nE›",
  ],

  /** For the file tools, from the repository root. */
  existing: list(`a.txt sub/a.txt src/c.ts src/deep/d.ts sub/src/c.ts docs/a.md config/prod.yml .env sub/.env .env.local
    .git-paw/config.toml .git-paw/scripts/broker.sh ../out/o.txt ~/h.txt inward/a.md outward/o.txt .git/description`),
  fresh: [
    '‹¦src/¦sub/¦src/deep/¦sub/src/¦docs/¦../out/¦~/¦.git/¦.claude/¦.vscode/¦.github/¦outward/›‹n.ts¦n.txt¦N.MD¦.npmrc¦.env.n›',
  ],
  url: [
    'http‹s¦s¦›://‹a.test¦a.test¦w.a.test¦x.w.a.test¦b.test¦A.TEST¦a.test:8443¦ba.test¦docs.python.org¦github.com›/‹¦x¦x?y=1›',
  ],

  glob: [
    '‹¦¦./¦/¦**/¦/<ROOT>/¦//**/›‹a.txt¦src¦src/¦src/**¦src/*¦src/*.ts¦src/**/*.ts¦src/deep/**¦sub/**¦docs/**¦config/*.yml¦.env¦.env*›',
    '‹*.ts¦*.txt¦*.md¦**¦**/*¦?.txt¦[a-c].*¦new.txt¦.git-paw/scripts/**¦.claude/**¦../out/**¦/<BASE>/out/**¦~/**¦~/h.txt¦!d.ts¦!a.txt›',
  ],
  otherRule: [
    ...times(8, 'Edit(«glob»)'),
    ...times(5, 'Read(«glob»)'),
    ...times(3, 'WebFetch(domain:‹a.test¦*.a.test¦b.test¦*¦*.test¦docs.python.org›)'),
    '‹Write(«glob»)¦WebFetch(a.test)¦bash(foo *)¦Bash(foo¦mcp__a¦WebSearch›',
    'Bash(‹* --version¦*push*¦git * main¦* a¦*.env*¦git -* push *¦* | foo›)',
  ],
  wholeTool: ['Bash', 'Bash', 'Bash(*)', 'Edit', 'Write', 'Read', 'WebFetch'],
};
