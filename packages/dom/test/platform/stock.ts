import { Browser } from 'happy-dom';

/** A probe's answer on happy-dom as it ships, or undefined if none comes. */
export async function stockAnswer(url: string): Promise<string[] | undefined> {
  const browser = new Browser({
    settings: { enableJavaScriptEvaluation: true, suppressInsecureJavaScriptEnvironmentWarning: true },
  });
  const page = browser.newPage();
  const answer = page.goto(url).then(() => Reflect.get(page.mainFrame.window, 'answer'));
  return Promise.race([answer, new Promise<undefined>((resolve) => setTimeout(resolve, 5000))]).finally(() =>
    browser.close(),
  );
}
