/** Short forms of `act`'s steps. An element is a ref, or a description such as `button "Save" in "Order 17"`. */
const on = (element) => element && (/^(f\d+)?e\d+$/.test(element) ? { ref: element } : { target: element });

export const click = (element, more) => ({ do: 'click', ...on(element), ...more });
export const dblclick = (element) => ({ do: 'dblclick', ...on(element) });
export const rightclick = (element) => ({ do: 'rightclick', ...on(element) });
export const hover = (element) => ({ do: 'hover', ...on(element) });
export const check = (element) => ({ do: 'check', ...on(element) });
export const drag = (element, to) => ({ do: 'drag', ...on(element), to });
export const fill = (element, text) => ({ do: 'fill', ...on(element), text });
export const type = (text, element) => ({ do: 'type', ...on(element), text });
export const press = (text, more) => ({ do: 'press', text, ...more });
export const select = (element, ...values) => ({ do: 'select', ...on(element), values });
export const upload = (element, ...values) => ({ do: 'upload', ...on(element), values });
export const download = (element) => ({ do: 'download', ...on(element) });
export const accept = () => ({ do: 'dialog', accept: true });
export const wait = (text, more) => ({ do: 'wait', text, timeoutSeconds: 45, ...more });
