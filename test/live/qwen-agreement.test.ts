import { proof as qwen } from '../../src/clis/qwen/proof/index.ts';
import { observe } from '../../src/harness/session.ts';
import { testAgreement } from './agreement.ts';

const USER = '~/.qwen/settings.json';

/** Plays the classifier too: it lets every call run, and notes which it was asked about. */
async function watch(proof, sandbox, round) {
  const classified = new Set();
  let step = { name: '', input: {} };
  const withClassifier = (protocol) => ({
    ...protocol,
    wantsStep: (body) => !isClassifier(body) && protocol.wantsStep(body),
    reply(next, body, path) {
      step = next ?? step;
      if (!isClassifier(body)) return protocol.reply(next, body, path);
      const { command, file_path, url } = step.input;
      classified.add(
        `${step.name === 'read_file'} ${command ?? file_path ?? url?.replace(/:\d+/, ':<PORT>') ?? step.name.slice(5)}`,
      );
      return protocol.reply({ id: 'verdict', name: 'respond_in_schema', input: { shouldBlock: false } }, body, path);
    },
  });
  let calls = [];
  const drive = (session) => {
    calls = session.calls;
    return proof.drive({ ...session, serve: (protocol) => session.serve(withClassifier(protocol)) });
  };
  const verdicts = await observe({ ...proof, drive }, sandbox, round);
  return verdicts.map((verdict, at) =>
    classified.has(`${calls[at].tool === 'read'} ${calls[at].input}`) ? 'classifier' : verdict,
  );
}

const isClassifier = ({ tools }) => tools?.length === 1 && tools[0].function.name === 'respond_in_schema';

const grammar = {
  qwenRule: [
    ...Array(5).fill('‹Edit¦Edit¦Edit¦edit¦Write¦Read¦Read¦read_file›(«glob»)'),
    'Edit(‹**/*.{ts,md}¦/{src,docs}/**¦inward/**›)',
    'WebFetch(‹domain:¦›‹«host»¦«host»¦*.localhost¦a.test›)',
    'mcp__‹«server»¦«mcp»¦«server»__*¦*¦tr*›',
    'Bash(‹* --version¦*push*¦git * main¦* a¦*.env*¦git -* push *¦* | foo¦foo *(*¦foo *>*¦* glob*›)',
    '‹bash(foo *)¦Bash(foo¦Bash(*)¦WebFetch¦Write¦ListFiles(src)›',
  ],
};

const MODES = [undefined, 'default', undefined, 'default', 'plan', undefined, 'auto-edit', 'yolo'];
let rounds = 0;

function roundOf(random) {
  const calls = random.calls({ read: 3, edit: 2, write: 3, fetch: 2, mcp: 2, shell: 36 });
  const shellRule = () => {
    const { words, text } = random.commandIn(calls);
    const prefix = words.slice(0, random.pick([1, 1, 2, 2, 3])).join(' ');
    const pattern = random.pick([`${prefix} *`, `${prefix} *`, `${prefix}:*`, `${prefix}*`, prefix, text]);
    return `${random.pick(['Bash', 'run_shell_command', 'Shell'])}(${pattern})`;
  };
  const rules = (shell, other) => [
    ...random.some(shell, shellRule),
    ...random.some(other, () => random.make('«qwenRule»')),
  ];
  const approvalMode = MODES[rounds++ % MODES.length];
  const project = {
    $version: 4,
    permissions: { allow: rules(10, 3), ask: rules(2, 2), deny: rules(2, 2) },
    tools: { allowed: rules(2, 0), exclude: rules(1, 0) },
    context: { includeDirectories: random.chance(0.3) ? ['<BASE>/out'] : [] },
  };
  const user = {
    ...qwen.files[USER],
    tools: { approvalMode, allowed: rules(2, 0) },
    permissions: { allow: rules(3, 1), deny: rules(1, 1) },
  };
  return { calls, cwd: random.start(), files: { '.qwen/settings.json': project, [USER]: user } };
}

testAgreement('qwen', roundOf, { rounds: 2, grammar, watch });
