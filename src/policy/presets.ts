import { gitPawRules, SCRIPTS_LAYOUT, SKILLS_LAYOUT, withheldRows } from './git-paw.ts';

import { GIT_LOCAL, LANGUAGES } from './tables/everyday.ts';
import { CTRLYOKE, GUARDRAILS } from './tables/guardrails.ts';
import { SECRETS } from './tables/secrets.ts';
import { each, editDenies, shell, type Table } from './tables/table.ts';

export const ALLOWLIST: Table = {
  summary: "grant git-paw's helper scripts, with their protections",
  suits: [SCRIPTS_LAYOUT.shield],
  withheld: withheldRows,
  rules: () => gitPawRules(SCRIPTS_LAYOUT),
};

export const PRESETS: Record<string, Table> = {
  guardrails: GUARDRAILS,
  secrets: SECRETS,
  'git-local': GIT_LOCAL,
  ...LANGUAGES,
  ctrlyoke: CTRLYOKE,
  'git-paw-skills': {
    summary: "the allowlist for git-paw 0.20's layout",
    suits: [SKILLS_LAYOUT.shield],
    withheld: withheldRows,
    rules: () => {
      const protects = Object.values(SKILLS_LAYOUT);
      // In 0.20 the old copies still exist and run.
      const typing = [
        `${SKILLS_LAYOUT.sweep} tell *`,
        `${SCRIPTS_LAYOUT.sweep} approve *`,
        `${SCRIPTS_LAYOUT.sweep} tell *`,
      ];
      return [
        ...gitPawRules(SKILLS_LAYOUT),
        ...shell('ask', each(typing, 'types into another pane'), { protects }),
        ...editDenies(`${SCRIPTS_LAYOUT.shield}/**`, protects),
      ];
    },
  },
};
