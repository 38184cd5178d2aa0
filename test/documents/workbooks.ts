import { strToU8, zipSync } from 'fflate';

const NAMESPACE = 'http://schemas.openxmlformats.org';

/** A cell's attributes and content, as the sheet's XML has them. */
export const raw = (attributes: string, content: string) => ({ attributes, content });
export const dated = (serial: number) => raw('s="1"', `<v>${serial}</v>`);

function stored(value) {
  if (typeof value === 'object') return value;
  if (typeof value === 'string') return raw('t="inlineStr"', `<is><t xml:space="preserve">${value}</t></is>`);
  return typeof value === 'boolean' ? raw('t="b"', `<v>${Number(value)}</v>`) : raw('', `<v>${value}</v>`);
}

function sheetXml(rows, merged) {
  const cell = (value, x, y) => {
    if (value === null) return '';
    const { attributes, content } = stored(value);
    return `<c r="${String.fromCharCode(65 + x)}${y + 1}" ${attributes}>${content}</c>`;
  };
  const body = rows.map(
    (row, y) => `<row r="${y + 1}">${row.map((value, x) => cell(value, x, y)).join('')}</row>`,
  );
  const merges = merged ? `<mergeCells><mergeCell ref="${merged}"/></mergeCells>` : '';
  return `<worksheet xmlns="${NAMESPACE}/spreadsheetml/2006/main"><sheetData>${body.join('')}</sheetData>${merges}</worksheet>`;
}

/** An xlsx file with what no writing library makes on request: errors, the 1904 epoch, hidden sheets. */
export function workbook(sheets, { date1904 = false, hidden = '', merged = '', chart = '' } = {}) {
  const names = Object.keys(sheets);
  const listed = names.map(
    (name, at) =>
      `<sheet name="${name}" sheetId="${at + 1}" ${name === hidden ? 'state="hidden"' : ''} r:id="s${at}"/>`,
  );
  const link = (id, type, target) =>
    `<Relationship Id="${id}" Type="${NAMESPACE}/officeDocument/2006/relationships/${type}" Target="${target}"/>`;
  const entries = {
    'xl/workbook.xml': `<workbook xmlns:r="${NAMESPACE}/officeDocument/2006/relationships"><workbookPr date1904="${Number(date1904)}"/><sheets>${listed.join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${names.map((name, at) => link(`s${at}`, name === chart ? 'chartsheet' : 'worksheet', `worksheets/sheet${at}.xml`)).join('')}${link('y', 'styles', 'styles.xml')}</Relationships>`,
    'xl/styles.xml': '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>',
    ...Object.fromEntries(
      names.map((name, at) => [`xl/worksheets/sheet${at}.xml`, sheetXml(sheets[name], merged)]),
    ),
  };
  return zipSync(Object.fromEntries(Object.entries(entries).map(([name, xml]) => [name, strToU8(xml)])));
}
