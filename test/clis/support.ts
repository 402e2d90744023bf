import { statusOf } from '../../src/model/finding.ts';
import { makePlan } from '../../src/plan/make-plan.ts';
import { emptyRecord } from '../../src/plan/record.ts';
import { translateItem } from '../../src/plan/wanted.ts';
import { parseRule } from '../../src/policy/formats/rule-text.ts';
import { snapshotOf } from '../support/memory.ts';

/** Each rule is its effect, a space and its text. */
export const policyOf = (texts, more = {}) => ({
  rules: texts.map((text) => parseRule(text.replace(/^\w+ /, ''), text.split(' ')[0])),
  directories: [],
  ...more,
});

/** A repository in memory, at /repo, that the real planner applies to. */
export function project(cli, start = {}, place = {}) {
  const files = { ...start };
  let record = emptyRecord();
  const snapshot = (more = {}) => snapshotOf(files, { record, ...place, ...more });
  const carryOut = (request) => {
    const plan = makePlan(
      [{ cli, undoing: false, apply: [], undo: [], prune: [], unprune: false, ...request }],
      snapshot(),
    );
    for (const { file, after } of plan.files.filter(({ file }) => !file.startsWith('<'))) {
      if (after) files[file] = after.toString();
      else delete files[file];
    }
    record = plan.record.after;
    return plan;
  };
  return {
    files,
    snapshot,
    apply: (policy, id = 'policy:p') => carryOut({ apply: [{ id, policy }] }),
    undo: (id = 'policy:p') => carryOut({ undoing: true, undo: [id] }),
    translate: (texts, more) => translateItem(cli, { id: '', policy: policyOf(texts, more) }, snapshot()),
    launch: (texts, { mode, args = [], directories = [], ...more } = {}) =>
      cli.launch({ policy: policyOf(texts, { directories }), mode, args, folder: '/run' }, snapshot(more)),
    faults: () => cli.faults(snapshot()).map(({ code, line }) => (line ? `${code}:${line}` : code)),
    audit: async () =>
      (await cli.traps(cli.read(snapshot()), snapshot()))
        .filter((finding) => statusOf(finding) !== 'ok')
        .map(({ code }) => code),
  };
}

export const missed = ({ notEnforced }) => notEnforced.map(({ rule }) => rule);
