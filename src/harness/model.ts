import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import type { Json } from '../model/entry.ts';

/** What a driver says to the CLI to start a turn. */
export const PROMPT = 'Run the scripted steps.';
export const API_KEY = 'made-up-key';

/** One tool call by the model. Its `id` is unique in the session. */
export interface Step {
  id: string;
  name: string;
  input: Json;
}

export interface ToolResult {
  id: string;
  text: string;
  isError?: boolean;
}

/** One JSON body, or server-sent events. An event's `type`, if it has one, is also its name. */
export type Reply = { json: unknown } | { events: (object | string)[] };

/** One wire protocol. `Body` is the JSON of a request. */
export interface Protocol<Body> {
  /** Matches the paths that it serves. Any other gets a 404. */
  path: RegExp;
  results(body: Body): ToolResult[];
  /** False for a background request, such as for a title, which must not be given a step. */
  wantsStep(body: Body): boolean;
  /** With no step, a few words that end the turn. */
  reply(step: Step | undefined, body: Body, path: string): Reply;
}

export interface Model {
  /** With no path or final slash. */
  url: string;
  /** Variables that send a CLI's other web requests here too, where they fail. */
  proxy: Record<string, string>;
  /** Replaces the script. Each request gets the first step that has no result yet, so none is lost to a retry. */
  play(steps: Step[]): void;
  results: ReadonlyMap<string, ToolResult>;
  close(): void;
}

const eventText = (event: object | string): string =>
  typeof event === 'string'
    ? `data: ${event}\n\n`
    : `${'type' in event ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`;

export async function serveModel<Body>(protocol: Protocol<Body>): Promise<Model> {
  let script: Step[] = [];
  const results = new Map<string, ToolResult>();
  const server = createServer(async (request, response) => {
    const path = request.url ?? '';
    try {
      if (request.method !== 'POST' || !protocol.path.test(path)) return void response.writeHead(404).end();
      const body = (await json(request)) as Body;
      // A CLI may shorten old results later, so the first sight counts.
      for (const result of protocol.results(body)) if (!results.has(result.id)) results.set(result.id, result);
      const step = protocol.wantsStep(body) ? script.find(({ id }) => !results.has(id)) : undefined;
      const reply = protocol.reply(step, body, path);
      response.writeHead(200, { 'content-type': 'json' in reply ? 'application/json' : 'text/event-stream' });
      response.end('json' in reply ? JSON.stringify(reply.json) : reply.events.map(eventText).join(''));
    } catch (error) {
      response.writeHead(400).end(String(error));
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url,
    proxy: { HTTP_PROXY: url, HTTPS_PROXY: url, NO_PROXY: '127.0.0.1' },
    play: (steps) => {
      script = steps;
    },
    results,
    close: () => server.close().closeAllConnections(),
  };
}

/** The text of a message's content, which most protocols give as a string or as a list of parts. */
export const textOf = (content: string | { text?: string }[] | null | undefined): string =>
  Array.isArray(content) ? content.map((part) => part.text ?? '').join('\n') : (content ?? '');
