export async function standardInput(): Promise<Buffer> {
  return Buffer.concat(await process.stdin.toArray());
}
