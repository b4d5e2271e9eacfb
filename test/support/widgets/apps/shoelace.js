import '@shoelace-style/shoelace/dist/themes/light.css';
import { serialize } from '@shoelace-style/shoelace/dist/shoelace.js';

document.getElementById('app').innerHTML = `
  <form style="display: grid; gap: 12px; width: 480px">
    <sl-input name="title" label="Title" required clearable></sl-input>
    <sl-input name="key" label="Access key" type="password" password-toggle></sl-input>
    <sl-select name="area" label="Area">
      <sl-option value="billing">Billing</sl-option>
      <sl-option value="login">Signing in</sl-option>
    </sl-select>
    <sl-radio-group name="urgency" label="Urgency" value="low">
      <sl-radio value="low">Low</sl-radio>
      <sl-radio value="high">High</sl-radio>
    </sl-radio-group>
    <sl-range name="users" label="Users affected" max="10"></sl-range>
    <sl-checkbox name="again">It happened before</sl-checkbox>
    <sl-switch name="notify">Notify me</sl-switch>
    <sl-details summary="More"><sl-textarea name="notes" label="Notes"></sl-textarea></sl-details>
    <sl-dropdown>
      <sl-button slot="trigger" caret>Labels</sl-button>
      <sl-menu>
        <sl-menu-item type="checkbox" value="bug">Bug</sl-menu-item>
        <sl-menu-item type="checkbox" value="idea">Idea</sl-menu-item>
      </sl-menu>
    </sl-dropdown>
    <sl-button type="submit" variant="primary">Send</sl-button>
  </form>
  <sl-dialog label="Send this ticket?">
    Support will answer by mail.
    <sl-button slot="footer" variant="primary">Yes, send</sl-button>
  </sl-dialog>`;

const [form, dialog] = document.querySelectorAll('form, sl-dialog');
let sent = null;
form.addEventListener('submit', (event) => {
  event.preventDefault();
  dialog.show();
});
dialog.querySelector('sl-button').addEventListener('click', () => {
  sent = { ...serialize(form), labels: [...form.querySelectorAll('sl-menu-item[checked]')].map(({ value }) => value) };
  dialog.hide();
});
window.state = () => sent;
