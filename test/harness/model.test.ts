import { expect, onTestFinished, test } from 'vitest';
import { PROMPT, serveModel } from '../../src/harness/model.ts';
import { anthropicMessages } from '../../src/harness/protocols/anthropic.ts';
import { openAiChat } from '../../src/harness/protocols/openai-chat.ts';

const user = (content) => ({ role: 'user', content });
const assistant = { role: 'assistant', content: 'x' };

test.each([
  ['/v1/messages?beta=true', anthropicMessages, (id) => user([{ tool_use_id: id, content: [{ text: 'out' }] }])],
  ['/v1/chat/completions', openAiChat, (id) => ({ role: 'tool', tool_call_id: id, content: 'out' })],
])('%s gives each step until it has a result, and none to a background request', async (path, protocol, result) => {
  const model = await serveModel(protocol);
  onTestFinished(model.close);
  model.play(['step_1', 'step_2'].map((id) => ({ id, name: 'tool', input: {} })));
  const post = (body, to = path) => fetch(model.url + to, { method: 'POST', body });
  const stepFor = async (messages, tools = [{}]) =>
    /step_\d/.exec(await (await post(JSON.stringify({ messages, tools, stream: true }))).text())?.[0];

  expect(await stepFor([user(PROMPT)], [])).toBeUndefined();
  expect(await stepFor([user(PROMPT), assistant, user('Suggest a title.')])).toBeUndefined();
  expect(await stepFor([user(PROMPT)])).toBe('step_1');
  expect(await stepFor([user(PROMPT)])).toBe('step_1');
  expect(await stepFor([user(PROMPT), assistant, result('step_1')])).toBe('step_2');
  expect(await stepFor([user(PROMPT), assistant, result('step_2')])).toBeUndefined();
  expect(model.results.get('step_1').text).toBe('out');
  expect([(await post('{')).status, (await post('{}', '/other')).status]).toEqual([400, 404]);
});
