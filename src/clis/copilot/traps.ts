import { membersOf } from '../../documents/json-value.ts';
import type { Finding } from '../../model/finding.ts';
import { findingOnKey } from '../common/settings-file.ts';
import type { CopilotConfig } from './read.ts';
import { layersAt } from './read-files.ts';

/** Keys that look as if they limit a run. Of these, a project can set only `deniedUrls`. */
const LIMITS = /sandbox|den(?:y|ied)(?!Urls$)|block|forbid|disallow|exclude/i;

export const traps = ({ place }: CopilotConfig): Finding[] =>
  layersAt(place, true)
    .settings.filter(({ scope, skipped }) => scope !== 'user' && !skipped)
    .flatMap((layer) =>
      membersOf(layer.value).flatMap(([name]) => {
        const remedy =
          name === 'sandbox'
            ? 'Move it to your own ~/.copilot/settings.json.'
            : 'Remove it, and apply what it denies with `git setup-cli copilot --deny RULE`.';
        const detail = "Copilot does not read this key in a project's settings.";
        return LIMITS.test(name) ? findingOnKey(layer, [name], 'not-read', detail, remedy) : [];
      }),
    );
