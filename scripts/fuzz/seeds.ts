export const CLAUDE_RULES = [
  ...[
    'Bash',
    'Bash(npm run *)',
    'Bash(git push:*)',
    'Bash(* --help)',
    'Bash(./tools/ci.sh *)',
    'Bash(sudo)',
    'Bash(done)',
  ],
  ...['Bash(.git-paw/scripts/sweep.sh *)', 'Bash(curl -H "Authorization: Bearer abc123def456ghi789" https://a.test/*)'],
  ...[
    'Edit(src/**)',
    'Edit(//**/.env)',
    'Read(~/.ssh/[a-z]*)',
    'Read(!/x/*.pem)',
    'Write(/a/b)',
    'WebFetch(domain:*.a.test)',
  ],
  ...['WebFetch(a.test)', 'mcp__server__tool', 'Skill(x)', 'PowerShell(Get-Item C:\\x)'],
];

export const COMMANDS = [
  'npm run build && git push origin main | tee "a b.log" 2>&1',
  'cd sub; X=1 timeout 5 ./tools/ci.sh "$(cat <<E\nx\nE\n)" `ls` ${a:-b} $((1+2))',
  'for f in *.ts; do sed -i s/a/b/ "$f"; done; if [[ -f x ]]; then (rm -r {a,b}); fi',
  'find . -name "*.js" -exec grep -n x {} + | xargs -n1 env A=1 bash -c "echo > ~/x"',
  'src/deep/../.env',
  'https://user@sub.a.test:8080/x?y=1',
];

export const POLICIES = [
  'version: 1\npresets: [git-local]\nallow: ["shell(make test:*)", "edit(docs/**)", "fetch(a.test)"]\nask:\n  - {rule: "shell(make * x)", reason: why}\ndeny: &d\n  - read(**/[a-c]*.key)\n  - mcp__s__t\nmode: plan\n',
  '{"version":1,"allow":["shell(./ci.sh *)","mcp__s"],"deny":["edit(~/x/**)","read(//etc/x?)","fetch(*.a.test)","shell(git push \'a b\')"]}',
  'version: 1\ntool_approvals:\n  allow:\n    - tool: run_command\n      patterns: ["cargo *"]\n    - tool: read_file\n  deny:\n    - tool: run_command\n      patterns: ["rm ** x"]\n',
  'toolPermissions:\n  mode: custom\n  allowedTools: [write, shell(make check)]\n  deniedTools: [shell(git push:*), mcp__t__c]\nsteps:\n  - name: a\n    toolPermissions: { mode: none }\n',
  "[agents.execution_profiles.default]\nexecute_commands = \"always_ask\"\ncommand_allowlist = ['git (?:status|log)(\\s.*)?']\ncommand_denylist = ['rm(\\s.*)?', '(a|b)+[x-z]{2}']\n",
  '{"permissions":{"allow":["Bash(npm run:*)","Edit(/src/**)","WebSearch"],"deny":["Read(.env)","Bash(sudo *)"],"defaultMode":"plan"}}',
];

export const SETTINGS: [cli: string, path: string, text: string][] = [
  [
    'claude',
    '/repo/.claude/settings.local.json',
    '{\n  "a": [1, {"b": null}],\n  "permissions": {\n    "allow": ["Read", "é"],\n    "ask": [ ]\n  }\n}\n',
  ],
  ['claude', '/repo/.claude/settings.local.json', '{"permissions":{},"permissions":{"ask":["x"],"ask":[]}}'],
  ['claude', '/repo/.git/info/exclude', '# comment\r\n*.log'],
  [
    'qwen',
    '/repo/.qwen/settings.json',
    '// top\n{ "permissions": { /* a */ "allow": [ "x" // b\n ], "ask": [ /* c */ ] } }',
  ],
  ['gemini', '/repo/.gemini/settings.json', '{\r\n\t"policyPaths": ["~/.gemini/policies"] // mine\r\n}'],
  [
    'gemini',
    '/repo/.gemini/policies/mine.toml',
    '[[rule]]\ntoolName = "run_shell_command"\ndecision = "deny"\npriority = 5\n',
  ],
  [
    'opencode',
    '/repo/.opencode/opencode.jsonc',
    '{\n  "permission": {\n    "bash": { "git *": "ask", }, // mine\n    "*": "deny",\n  },\n}\n',
  ],
  [
    'codex',
    '/repo/.codex/rules/git-setup-cli.rules',
    '# mine\nprefix_rule(pattern=["a", ["b", "c"]], decision="prompt")',
  ],
];
