const click = (selector) => `await page.locator(${JSON.stringify(selector)}).first().click();`;
const shown = (selector) => `await page.locator(${JSON.stringify(selector)}).first().waitFor();`;
const dismiss = "await page.keyboard.press('Escape');";

/**
 * Each widget page at rest and with its popups open: Playwright code that leads from one scene to the next.
 * The page tools have no part in it, since they are what is measured.
 */
export const scenes = {
  mui: [
    shown('role=tab'),
    click('role=combobox[name=/Plan/]') + shown('role=option'),
    dismiss + click('role=button[name="Open"]') + shown('role=option[name="Lima"]'),
    dismiss + click('role=tab[name="Alerts"]') + shown('role=switch'),
    click('text=Actions') + shown('role=menuitem'),
    click('role=menuitem[name="Save"]') + shown('role=dialog'),
  ],
  'element-plus': [
    click('.el-tree-node__expand-icon') + shown('text=Ann'),
    click('.el-select') + shown('role=option'),
    dismiss + click('.el-date-editor') + shown('.el-date-table'),
    dismiss + click('.el-cascader') + click('text=Peru') + shown('text=Cusco'),
    `${dismiss} await page.getByLabel('Event').fill('Launch'); ${click('text=Create')}${shown('.el-message-box')}`,
  ],
  shoelace: [
    click('sl-details') + shown('textarea'),
    click('sl-select') + shown('sl-option'),
    dismiss + click('text=Labels') + shown('sl-menu-item'),
    `${dismiss} await page.getByLabel('Title').fill('Help'); ${click('sl-button[type=submit]')}${shown('text=Yes, send')}`,
  ],
  'ag-grid': [
    shown('text=Ship'),
    click('[col-id=city] .ag-header-cell-filter-button') + shown('.ag-filter'),
    click('.ag-filter .ag-picker-field-wrapper') + shown('role=option'),
  ],
  quill: [shown('.ql-toolbar'), click('.ql-picker-label') + shown('.ql-picker-item')],
  codemirror: [`${click('.cm-line')} await page.keyboard.press('ControlOrMeta+f'); ${shown('.cm-search')}`],
  flatpickr: [shown('#stay'), click('#arrival') + shown('.flatpickr-calendar.open')],
};
