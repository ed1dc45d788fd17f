// A small project whose commits have authors and ages.
import { scan } from '../../src/index.js';
import { Sandbox } from './sandbox.js';

export const refund = (amount = 'request.amount', guard = '') => `export function refund(order, request) {
  log.info('refund', order.id);
${guard && `  ${guard}\n`}  const amount = ${amount};
  const receipt = gateway.send(order.card, amount);
  audit.record(order.id, receipt);
  return receipt;
}
`;
export const CAPPED = refund('Math.min(request.amount, order.paid)');

export const ticket = (...more) => `export function printTicket(trip, printer) {
  printer.line(trip.origin + ' to ' + trip.destination);
${more.map((line) => `  ${line}\n`).join('')}  printer.line('Seat ' + trip.seat);
  return printer.cut();
}
`;
export const PLATFORM = "printer.line('Platform ' + trip.platform.label);";
export const WALLET = `export function walletPass(trip, signer) {
  const fields = { route: trip.origin + '-' + trip.destination, seat: trip.seat };
  return signer.seal(JSON.stringify(fields));
}
`;
export const stepsOf = (name) =>
  Array.from(
    { length: 6 },
    (_, n) => `export function ${name}${n}(cart) {\n  return cart.lines.map(${name}Price${n});\n}\n`,
  ).join('');

/** The repository as someone sees it on that day. */
export function on(repo, day, author = 'Ann') {
  const date = new Date(Date.UTC(2024, 0, 1 + day)).toISOString();
  return repo.withEnv({ GIT_AUTHOR_NAME: author, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date });
}

export function shop(files = {}) {
  const repo = Sandbox.repository();
  on(repo, -900).commit('Start', { 'refund.js': refund(), 'ticket.js': ticket(), 'probe.js': 'ping();\n', ...files });
  return repo;
}

/** Each lost commit's subject, marked as it fails or not. Both scans must say the same of the last step. */
export async function standings(repo, options = {}) {
  const marked = (lost) => lost.map(({ fix, fails }) => `${fails ? '✗' : '~'} ${fix.subject}`).sort();
  const [last, whole] = await Promise.all(
    ['HEAD~', undefined].map((base) => scan({ ...repo.options, base, ...options })),
  );
  const own = whole.lost.filter(({ undoneBy }) => undoneBy.commit === repo.head());
  if (`${marked(own)}` !== `${marked(last.lost)}`)
    throw new Error(`the whole scan says [${marked(own)}], and the other [${marked(last.lost)}]`);
  return marked(last.lost);
}
