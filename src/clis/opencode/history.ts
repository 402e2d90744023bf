import { join } from 'node:path';
import * as v from 'valibot';
import type { PastCall } from '../../model/history.ts';
import { absolute } from '../../text/path.ts';
import { ARGUMENTS, checkedText, type HistoryReader } from '../common/history.ts';
import { dataFolder } from './files.ts';

const STATE = v.object({ status: v.string(), input: ARGUMENTS, error: v.optional(v.string(), '') });
const PART = v.object({ tool: v.optional(v.string()), callID: v.optional(v.string()), state: v.optional(STATE) });

function outcomeOf({ status, error }: v.InferOutput<typeof STATE>): PastCall['outcome'] {
  if (status === 'completed') return 'ran';
  return error.includes('user rejected permission') ? 'declined' : 'refused';
}

/** An MCP tool is left out: in `a_b_c`, nothing tells the server from the tool. */
export const history: HistoryReader = {
  database: (place) => ({
    path: join(dataFolder(place), 'opencode.db'),
    query: 'select s.directory, p.data from part p join session s on s.id = p.session_id',
  }),
  marks: /"(?:bash|webfetch)"/,
  read(record, session) {
    const { tool, callID, state } = v.parse(PART, record);
    if (!state || (tool !== 'bash' && tool !== 'webfetch')) return;
    const { command, url, workdir = '.' } = state.input;
    session.add(checkedText(callID), {
      tool: tool === 'bash' ? 'shell' : 'fetch',
      input: checkedText(tool === 'bash' ? command : url),
      folder: absolute(checkedText(workdir), session.folder, '/'),
      outcome: outcomeOf(state),
    });
  },
};
