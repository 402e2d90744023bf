import { startChild } from '../../src/harness/child.ts';
import { API_KEY, serveModel, textOf } from '../../src/harness/model.ts';
import { anthropicMessages } from '../../src/harness/protocols/anthropic.ts';
import type { Sandbox } from '../../src/harness/sandbox.ts';
import type { Json } from '../../src/model/entry.ts';

/** The part of JSON Schema that Claude Code's uses. */
export interface Schema {
  type?: string;
  anyOf?: Schema[];
  not?: Schema;
  const?: Json;
  enum?: string[];
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | false;
  propertyNames?: Schema;
  items?: Schema;
  minItems?: number;
  minLength?: number;
  maxLength?: number;
  pattern?: string;
  format?: string;
  minimum?: number;
  exclusiveMinimum?: number;
  maximum?: number;
}

/** Keys that its own schema leaves out: those of the public one on SchemaStore, and internal ones. */
const UNLISTED_KEYS = `awaySummaryEnabled skippedPlugins skippedMarketplaces sshHostAllowlist diffTool externalEditorContext
  autoConnectIde autoInstallIdeExtension browserExternalPageTools disableBrowserExternalNavigation
  disableMobileSimulatorTools requireCoworkFullVmSandbox permissionExplainerEnabled teammateDefaultModel
  maxSkillDescriptionChars xaaIdp breakReminder quietHours doneMeansMerged totalTokensReminder totalTokensReminderBudget
  totalTokensReminderAfterUserTurn skipWorkflowUsageWarning`;
const UNLISTED_HOOK_KEYS = 'rewakeMessage rewakeSummary';

const anything = (keys: string): Record<string, Schema> =>
  Object.fromEntries(keys.split(/\s+/).map((key) => [key, {}]));

export const offlineEnv = (sandbox: Sandbox): Sandbox['env'] => ({
  ...sandbox.env,
  CLAUDE_CODE_TMPDIR: sandbox.path('../tmp'),
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
});

/** Its `/update-config` command hands the model the schema of its settings. */
export async function ownSchema(sandbox: Sandbox): Promise<Schema> {
  let prompt = '';
  const model = await serveModel({
    ...anthropicMessages,
    results({ messages }) {
      prompt += messages.map(({ content }) => textOf(content)).join('\n');
      return [];
    },
  } satisfies typeof anthropicMessages);
  const options = {
    cwd: sandbox.root,
    env: { ...offlineEnv(sandbox), ANTHROPIC_BASE_URL: model.url, ANTHROPIC_API_KEY: API_KEY },
    seconds: 120,
  };
  await startChild('claude', ['-p', '/update-config x', '--no-session-persistence'], options).finish();
  model.close();
  const text = /Settings JSON Schema\s+```json\n(.*?\n\})\n```/s.exec(prompt)?.[1];
  if (!text) throw new Error('/update-config no longer gives the schema of the settings.');
  const schema: Schema = JSON.parse(text, (_, value) =>
    value?.properties?.asyncRewake
      ? { ...value, properties: { ...anything(UNLISTED_HOOK_KEYS), ...value.properties } }
      : value,
  );
  return { ...schema, properties: { ...anything(UNLISTED_KEYS), ...schema.properties } };
}
