/** A flow's tab and nodes. Each node is `[id, type, x, y, the ids that each output leads to, properties]`. */
export function flow(z, label, nodes) {
  return [
    { id: z, type: 'tab', label },
    ...nodes.map(([id, type, x, y, wires, properties]) => ({ id, type, z, x, y, wires, ...properties })),
  ];
}

const DEBUG = { active: true, tosidebar: true, complete: 'payload' };
const TOTAL = `let total = 0;
for (const item of msg.payload.items ?? []) {
    total += item.price * item.quantity;
}
msg.payload = { total };
return msg;`;

export const FLOWS = [
  ...flow('orders', 'Orders', [
    ['o1', 'comment', 170, 40, [], { name: 'Takes orders from the shop', info: 'Large orders are logged.' }],
    ['o2', 'http in', 130, 120, [['o3']], { name: 'New order', url: '/orders', method: 'post' }],
    ['o3', 'function', 310, 120, [['o4', 'o7']], { name: 'Add up', func: TOTAL, outputs: 1 }],
    [
      'o4',
      'switch',
      310,
      220,
      [['o5'], ['o6']],
      {
        name: 'Large?',
        property: 'payload.total',
        rules: [{ t: 'gt', v: '100', vt: 'num' }, { t: 'else' }],
        outputs: 2,
      },
    ],
    ['o5', 'debug', 520, 200, [], { name: 'Large orders', ...DEBUG }],
    ['o6', 'debug', 520, 260, [], { name: 'Small orders', ...DEBUG, active: false }],
    ['o7', 'http response', 510, 120, [], { name: 'Confirm', statusCode: '201' }],
    ['o8', 'catch', 130, 320, [['o5']], { name: 'Any error' }],
  ]),
  ...flow('sensors', 'Sensors', [
    [
      's1',
      'inject',
      150,
      80,
      [['s2']],
      { name: 'Sample', props: [{ p: 'payload' }], repeat: '', payload: '512', payloadType: 'num' },
    ],
    [
      's2',
      'range',
      330,
      80,
      [['s3']],
      {
        name: 'To Celsius',
        action: 'scale',
        minin: '0',
        maxin: '1024',
        minout: '-10',
        maxout: '50',
        property: 'payload',
      },
    ],
    ['s3', 'debug', 520, 80, [], { name: 'Temperature', ...DEBUG }],
  ]),
];
