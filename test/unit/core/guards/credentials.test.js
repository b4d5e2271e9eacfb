import { expect, test } from 'vitest';
import { credentialRefusal } from '../../../../src/core/guards/credentials.ts';

const refusalOf = ([words, facts]) =>
  credentialRefusal({ label: 'it', type: 'text', autocomplete: '', words: words.split('|'), ...facts });

test.for([
  ['Where should we send your password?', { type: 'email' }],
  ['Address for the verification code', { type: 'email' }],
  ['Ask about your password, billing or orders', { type: 'search' }],
  ['Account whose password you lost', { autocomplete: 'username' }],
  ['Enter your email to reset your password'],
  ['Email (we will send you a new password)'],
  ['Forgot your password? Enter your username'],
  ['Email|forgotPasswordInput'],
  ['password_reset_email'],
  ['Search password help'],
])('%j only mentions a credential', (field) => expect(refusalOf(field)).toBeUndefined());

test.for([
  ['Email', { type: 'email', password: true }],
  ['Enter your password', { type: 'search' }],
  ['Password', { autocomplete: 'username' }],
  ['Verification code', { type: 'search' }],
  ['Email password'],
  ['Email account password'],
  ['Password for your email'],
  ['Reset password'],
  ['Password reset code from the email'],
  ['New password|reset_password_email_form'],
  ['Enter the verification code that we sent to your email'],
])('%j takes a credential', (field) => expect(refusalOf(field)).toMatchObject({ code: 'REFUSED' }));
