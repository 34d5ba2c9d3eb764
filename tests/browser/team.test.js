// What one person enters and a second confirms.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Office, assertAccessible } from "./office.js";
import { launch } from "./support.js";

test("an approver is told of new accounts, and confirms them together", async (t) => {
  const browser = await launch();
  const office = await Office.open(browser);
  t.after(() => Promise.all([browser.close(), office.server.stop()]));
  await office.hire("approver", "承認 花子");
  for (const name of ["ja-invoice.pdf", "jp-pint.xml"]) {
    const id = await office.invoiceFrom(`samples/${name}`);
    await office.server.api("POST", `/invoices/${id}/confirm`, { reason: "照合済み" });
  }
  const page = await office.page("approver");

  await page.goto("/invoices");
  await page.locator(".banner", { hasText: "振込先が 2 件" }).getByRole("link").click();
  await assertAccessible(page);
  await page.check("[data-check-all]");
  await page.fill("[name=note]", "電話で確認");
  await page.keyboard.press("Enter");
  await page.getByText("2件の口座を確認しました").waitFor();

  const [account] = (await office.server.api("GET", "/suppliers/1")).accounts;
  assert.deepEqual([account.confirmed.by.name, account.confirmed.note], ["承認 花子", "電話で確認"]);
  assert.deepEqual(page.errors, []);
});
