import { short } from '../../../src/wording.js';
import { command } from '../../command.js';
import { history, root } from '../../options.js';
import { failed, notRun, passed } from '../../render/terminal.js';

const MARKS = { pass: passed, regressed: failed, unchecked: notRun, absent: (text: string) => `  ${text}` };

export const timeline = command({
  name: 'timeline',
  summary: "Show one fix's status in every snapshot",
  options: { id: { type: 'string', required: true, describe: "The fix's id" }, history, root },
  example: 'history timeline --id CART-1',
  async run(args) {
    const { timeline, notes } = await (await import('../../../src/history/queries.js')).historyTimeline(args);
    return {
      json: timeline,
      text: () =>
        timeline.map(({ issuedAt, commit, status }) => MARKS[status](`${issuedAt}  ${short(commit)}  ${status}`)),
      notes,
    };
  },
});
