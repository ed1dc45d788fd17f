// The values of secret variables, which no output of a program may carry out of here.

const SECRET_NAME =
  /secret|token(?!iz)|pass(?:w|phrase|$)|_pwd$|credential|(?:^|_|api|access|private)keys?(?:_|$)|(?:^|_)(?:auth|dsn|pat|seed|webhook)(?:_|$)/i;
/** These say where a secret is, or how it is used. */
const ABOUT_SECRET = /_(?:file|path|dir|sock|helper|type|mode|method|name|user(?:name)?)$|public|askpass/i;
/** A shorter value, such as `true`, would be found in any text. */
const SHORTEST = 6;
const MASK = '***';

/** Each as it is, line by line, and as JSON, a URL and Base64 have it. The longest come first. */
function secretForms(): string[] {
  const values = Object.entries(process.env).flatMap(([name, value = '']) =>
    SECRET_NAME.test(name) && !ABOUT_SECRET.test(name)
      ? value
      : (/^[\w+.-]+:\/\/[^\s/:]*:(\S+)@/.exec(value)?.[1] ?? []),
  );
  const forms = values
    .filter((value) => value.length >= SHORTEST)
    .flatMap((value) => [
      ...value.split('\n').map((line) => line.trim()),
      JSON.stringify(value).slice(1, -1),
      encodeURIComponent(value),
      Buffer.from(value).toString('base64').replace(/=+$/, ''),
    ]);
  return [...new Set(forms)].filter((form) => form.length >= SHORTEST).sort((a, b) => b.length - a.length);
}

const maskedIn = (text: string, forms: string[]) => forms.reduce((all, form) => all.replaceAll(form, MASK), text);

export const masked = (text: string) => maskedIn(text, secretForms());

/** Every string in a value that JSON can hold. */
export function maskedDeep<T>(value: T): T {
  const forms = secretForms();
  return JSON.parse(JSON.stringify(value), (_, one) => (typeof one === 'string' ? maskedIn(one, forms) : one));
}

/** For the pieces of a stream. What may be the start of a secret waits for the next piece, or for a call without one. */
export function streamMask(): (chunk?: Buffer) => Buffer {
  const forms = secretForms().map((form) => Buffer.from(form).toString('latin1'));
  let held = '';
  return (chunk) => {
    if (forms.length === 0) return chunk ?? Buffer.alloc(0);
    const text = maskedIn(held + (chunk?.toString('latin1') ?? ''), forms);
    let end = chunk ? Math.max(0, text.length - (forms[0]?.length ?? 0)) : text.length;
    while (end < text.length && !forms.some((form) => form.startsWith(text.slice(end)))) end++;
    held = text.slice(end);
    return Buffer.from(text.slice(0, end), 'latin1');
  };
}
