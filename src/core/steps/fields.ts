import * as z from 'zod';

/** The fields of all steps. They form one flat object, because some clients cannot read a union. */
export const stepFields = z.object({
  ref: z.string().trim().optional(),
  target: z.string().trim().optional(),
  selector: z.string().optional(),
  x: z.number().optional(),
  y: z.number().optional(),
  modifiers: z.array(z.string()).optional(),
  times: z.number().optional(),
  text: z.string().optional(),
  secret: z.string().trim().optional(),
  values: z.array(z.string()).optional(),
  to: z.string().trim().optional(),
  dx: z.number().optional(),
  dy: z.number().optional(),
  accept: z.boolean().optional(),
  url: z.string().optional(),
  saveTo: z.string().min(1).optional(),
  timeoutSeconds: z.number().min(0).max(900).optional(),
  width: z.number().optional(),
  height: z.number().optional(),
  mobile: z.boolean().optional(),
  colorScheme: z.enum(['light', 'dark']).optional(),
  offline: z.boolean().optional(),
  expression: z.string().optional(),
  gone: z.boolean().optional(),
});

export type StepFields = z.infer<typeof stepFields>;
