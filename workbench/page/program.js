// Asking the program, which workbench.cpp answers.
const TOKEN = new URLSearchParams(location.search).get("token");
const TAB = Math.random().toString(36).slice(2);
const addressOf = (name, more) => `/${name}?${new URLSearchParams({ token: TOKEN, ...more })}`;

async function fetched(address, options) {
  const response = await fetch(address, options).catch(() => null);
  if (!response || response.status === 403) {
    throw new Error("the workbench has ended; start it again, and open the address that it prints");
  }
  if (!response.ok) throw new Error((await response.text()).trim());
  return response;
}

async function ask(verb, question = {}) {
  return (await fetched(addressOf(verb), { method: "POST", body: JSON.stringify(question) })).json();
}

/** Gives a job's news until it has ended, with all its findings so far. A lane has one job at a time. */
async function* follow(verb, lane, question) {
  let news = { state: "running", findings: {} };
  while (news.state === "running") {
    const { job, findings } = news;
    news = await ask(verb, { ...question, lane: TAB + lane, job, findings: Object.keys(findings) });
    if (news.job === job) news.findings = { ...findings, ...news.findings };
    yield news;
  }
}
