// The live protocol, for an engine that is an object with one method for each operation it offers.
import { createInterface } from 'node:readline';

export const body = (doc) => `${doc.title} ${doc.text}`;

async function answer(engine, request) {
  if (!Object.hasOwn(engine, request.op)) return { error: 'unsupported' };
  try {
    const hits = await engine[request.op](request);
    return /^(search|fuse)/.test(request.op) ? { hits } : { ok: true };
  } catch (error) {
    return { error: error.message };
  }
}

export async function serve(engine) {
  for await (const line of createInterface({ input: process.stdin })) {
    console.log(JSON.stringify(await answer(engine, JSON.parse(line))));
  }
}
