// Requests to the server. Their address holds the token, as this file's does.

/** What the server would not do, in words for the user. */
export class Refusal extends Error {}

/** @param {string} name @param {object} body @param {AbortSignal} [signal] */
async function post(name, body, signal) {
  const response = await fetch(new URL(`api/${name}`, import.meta.url), { method: "POST", body: JSON.stringify(body), signal });
  if (response.status === 403) throw new Error(await response.text());
  if (response.status === 413) throw new Refusal("That is too large for the workbench.");
  if (!response.ok) throw new Refusal((await response.text()) || "The workbench could not answer.");
  return response;
}

/** @param {any} answer */
function accepted(answer) {
  if (answer.refusal) throw new Refusal(answer.refusal.join("\n"));
  return answer;
}

/** @param {string} name @param {object} [body] @returns {Promise<any>} */
export async function ask(name, body = {}) {
  return accepted(await (await post(name, body)).json());
}

/**
 * Hears each message of a long job. Aborting the signal stops the job, and nothing more is heard of it.
 * @param {string} name @param {object} body @param {AbortSignal} signal @param {(message: any) => void} hear
 */
export async function follow(name, body, signal, hear) {
  try {
    const reader = (await post(name, body, signal)).body?.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let read = await reader?.read(); read && !read.done; read = await reader?.read()) {
      const lines = (rest + read.value).split("\n");
      rest = lines.pop() ?? "";
      for (const line of lines) if (!signal.aborted) hear(accepted(JSON.parse(line)));
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}

/** An error as a sentence. @param {unknown} error */
export function told(error) {
  if (!(error instanceof Refusal)) return "The workbench does not answer. See that `duelsim serve` is still running.";
  return error.message[0].toUpperCase() + error.message.slice(1);
}
