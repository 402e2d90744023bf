import { history as claude } from './claude/history.ts';
import { history as codex } from './codex/history.ts';
import { history as copilot } from './copilot/history.ts';
import { history as gemini } from './gemini/history.ts';
import { history as opencode } from './opencode/history.ts';
import { history as qwen } from './qwen/history.ts';
import type { HistoryReader } from './shared/history.ts';

export const HISTORY_READERS: Record<string, HistoryReader> = { claude, codex, copilot, gemini, opencode, qwen };
