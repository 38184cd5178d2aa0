import type { Browser, Locator, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchChromium, serveStudio } from '../../scripts/studio-browser.ts';
import { type Files, WEIR, workspace } from '../support/workspace.ts';

/** What a user does, with the mouse. */
function gestures(page: Page) {
  const step = (name: string) => page.getByLabel(`Step ${name}`, { exact: true });
  const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true });
  const field = (name: string) =>
    page.getByLabel(name, { exact: true }).and(page.locator('input, select, textarea, .cm-content'));
  const hover = async (target: Locator) => {
    const { x, y, width, height } = await target.boundingBox();
    await page.mouse.move(x + width / 2, y + height / 2, { steps: 4 });
    await page.mouse.move(x + width / 2 + 1, y + height / 2);
  };
  const lift = async (file: string) => {
    await page.getByLabel('Project', { exact: true }).getByRole('button', { name: file }).hover();
    await page.mouse.down();
  };
  return {
    step,
    button,
    field,
    hover,
    lift,
    /** Drops files from the desktop. */
    async drop(target: Locator, files: Record<string, string>) {
      const dataTransfer = await page.evaluateHandle((all) => {
        const transfer = new DataTransfer();
        for (const [name, text] of Object.entries(all)) transfer.items.add(new File([text], name));
        return transfer;
      }, files);
      await target.dispatchEvent('drop', { dataTransfer });
    },
    async dragToBubble(file: string, onto: string, bubble: 'join' | 'union') {
      await step(onto).waitFor();
      await lift(file);
      await hover(step(onto));
      await hover(page.locator(`[data-bubble=${bubble}]`));
      await page.mouse.up();
    },
    async add(title: string, after: string) {
      await step(after).hover();
      await button(`Add a step after ${after}`).click();
      await page.getByRole('dialog').getByRole('option', { name: title, exact: true }).click();
    },
    async enter(name: string, text: string) {
      await field(name).fill(text);
      await field(name).blur();
    },
    async choose(name: string, option: string) {
      await field(name).click();
      await page.getByRole('listbox').getByRole('option', { name: option }).first().click();
    },
    async create(kind: string, name: string) {
      await button(`New ${kind}`).click();
      await field('Name').fill(name);
      await button('Create').click();
      await field('Name').waitFor({ state: 'detached' });
    },
    async save() {
      await button('Save').click();
      await button('Saved').waitFor();
    },
    async run() {
      await button('Run').click();
      await page.getByLabel('Run report').waitFor();
    },
    rows: () =>
      page
        .locator('.grid tbody tr')
        .evaluateAll((rows) =>
          rows.map((row) => [...row.querySelectorAll('td')].map((cell) => cell.textContent).join()),
        ),
  };
}

/** One Chromium for a file's tests. Gives the way to start `weir studio` on a new folder and open it. */
export function useStudio() {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser.close());
  return async (files: Files = {}, command = WEIR) => {
    const project = workspace(files);
    const { url, stop } = await serveStudio(command, project.folder);
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
    const faults: string[] = [];
    onTestFinished(async () => {
      await page.close();
      await stop();
      expect(faults).toEqual([]);
    });
    page.setDefaultTimeout(15_000);
    page.on('pageerror', (error) => faults.push(String(error.stack)));
    page.on(
      'request',
      (request) =>
        new URL(request.url()).origin !== new URL(url).origin && faults.push(`asked for ${request.url()}`),
    );
    await page.goto(url);
    return { ...project, page, ...gestures(page) };
  };
}
