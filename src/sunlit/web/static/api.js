// Requests to the server.

import { one } from "./dom.js";

const SIGNED_OUT = 401;

export const csrf = one('meta[name="csrf-token"]')?.content;

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export async function request(address, options = {}) {
  let response;
  try {
    response = await fetch(address, { ...options, headers: { "X-CSRF-Token": csrf, ...options.headers } });
  } catch {
    throw new Refusal("Sunlit did not answer, so that may not have been saved. Is it still running?");
  }
  if (response.status === SIGNED_OUT && csrf) throw new Refusal("Your session has ended. Reload the page to sign in.");
  if (!response.ok) throw new Refusal(await explanation(response), response.status);
  return response;
}

export async function post(address, body, options = {}) {
  const headers = { "Content-Type": "application/json" };
  const response = await request(address, { method: "POST", body: JSON.stringify(body), headers, ...options });
  return response.json();
}

export async function parse(response) {
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

async function explanation(response) {
  const said = response.headers.get("Content-Type")?.includes("json")
    ? (await response.json()).error
    : one("[data-refusal]", await parse(response))?.textContent;
  return said ?? `The request failed with status ${response.status}.`;
}
