import { expect, test } from 'vitest';
import { DIALECTS } from '../../src/clis/hook-dialects.ts';
import { judged } from '../engine/judge/support.ts';

const RULES = ['shell(acme *)', 'read(**/.env)', 'edit(locked)', 'fetch(bad.test)', 'mcp(my.db__drop)'];
const FILES = { 'sub/.env': 'KEY=1', 'src/a.ts': 'KEY', locked: '' };
const patch = (line) => `*** Begin Patch\r\n*** Add File: a\r\n+a\r\n${line}\r\n*** End Patch`;

/** For each CLI, calls that are denied, then calls that are not. */
const CALLS = {
  claude: [
    [
      ...[
        ['Monitor', { command: 'acme' }],
        ['PowerShell', { command: 'cat sub\\.env' }],
        ['Read', { file_path: '.env' }],
      ],
      ...[
        ['NotebookEdit', { notebook_path: 'locked' }],
        ['Write', { file_path: 'locked' }],
        ['mcp__my_db__drop', {}],
      ],
      ...[
        ['Grep', { pattern: 'key', '-i': true, output_mode: 'content' }],
        ['WebFetch', { url: 'https://bad.test' }],
      ],
      ...[
        ['WebSearch', { allowed_domains: ['bad.test'] }],
        ['LSP', { filePath: 'sub/.env' }],
      ],
    ],
    [
      ['Grep', { pattern: 'KEY' }],
      ['Grep', { pattern: 'KEY', output_mode: 'content', glob: '*.ts' }],
      ['WebSearch', {}],
    ],
  ],
  codex: [
    [
      ...[
        ['apply_patch', { command: patch('*** Delete File: locked') }],
        ['view_image', { path: 'sub/.env' }],
      ],
      ...[
        ['apply_patch', { command: patch('  *** Move to: locked') }],
        ['mcp__my_db__drop', {}],
      ],
      ['apply_patch', { command: patch('*** Update File: sub/.env') }],
    ],
    [
      ['apply_patch', { command: patch('+*** Delete File: locked') }],
      ['update_plan', {}],
    ],
  ],
  copilot: [
    [
      ...[
        ['apply_patch', patch('*** Delete File: locked')],
        ['write_bash', { input: 'acme{enter}' }],
        ['my-db-drop', {}],
      ],
      ...[
        ['rg', { pattern: 'KEY', paths: ['src', 'sub'], output_mode: 'content' }],
        ['create', { path: 'locked' }],
      ],
      ['later_tool', { path: 'locked' }],
    ],
    [['grep', { pattern: 'KEY', output_mode: 'count' }], ['view', { path: 'locked' }], ['list_agents']],
  ],
  gemini: [
    [
      ...[
        ['run_shell_command', { command: 'rm ../locked', dir_path: 'sub' }],
        ['replace', { file_path: 'locked' }],
      ],
      ...[
        ['web_fetch', { prompt: 'Sum up (https://bad.test), please' }],
        ['grep_search', { pattern: 'key' }],
      ],
      ...[
        ['read_many_files', { include: ['sub/.*'] }],
        ['read_many_files', { include: ['src', 'sub'] }],
      ],
      ['mcp_my_db_drop', {}, { mcp_context: { server_name: 'my.db', tool_name: 'drop' } }],
    ],
    [
      ...[
        ['read_many_files', { include: ['**/*.ts'] }],
        ['grep_search', { pattern: 'KEY', names_only: true }],
      ],
      ['web_fetch', { prompt: 'Is bad.test on https://a.test?' }],
    ],
  ],
  opencode: [
    [
      ...[
        ['bash', { command: 'rm ../locked', workdir: 'sub' }],
        ['apply_patch', { patchText: patch('*** Delete File: locked') }],
      ],
      ...[
        ['grep', { pattern: 'KEY' }],
        ['webfetch', { url: 'https://bad.test' }],
        ['my_db_drop', {}],
      ],
    ],
    [
      ['grep', { pattern: 'KEY', include: '*.ts' }],
      ['todowrite', {}],
      ['my_db_list', {}],
    ],
  ],
  qwen: [
    [
      ...[
        ['monitor', { command: 'rm ../locked', directory: 'sub' }],
        ['notebook_edit', { notebook_path: 'locked' }],
      ],
      ...[
        ['grep_search', { pattern: 'key' }],
        ['mcp__my_db__drop_0a1b2c3', {}],
      ],
    ],
    [
      ['grep_search', { pattern: 'key', path: 'src' }],
      ['mcp__my_db__list', {}],
    ],
  ],
};

test.each(Object.entries(CALLS))("%s's tools", (cli, [denied, passed]) => {
  const repo = judged(
    RULES.map((rule) => `deny ${rule}`),
    { files: FILES },
  );
  const cwd = repo.root;
  const isDenied = ([tool, args, more]) => {
    const payload = {
      copilot: { cwd, toolName: tool, toolArgs: args },
      opencode: { directory: cwd, tool, args },
    }[cli] ?? { cwd, tool_name: tool, tool_input: args, ...more };
    const use = DIALECTS[cli].useOf(payload, { cwd, env: {} });
    return repo.answer(use.accesses, { cli, cwd: use.cwd })?.effect === 'deny';
  };
  expect([...denied, ...passed].filter(isDenied)).toEqual(denied);
});
