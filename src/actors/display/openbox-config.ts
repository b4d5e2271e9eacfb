const click = (context: string, on: string, ...actions: string[]) =>
  `<context name="${context}"><mousebind button="Left" action="${on}">${actions.map((name) => `<action name="${name}"/>`).join('')}</mousebind></context>`;

/** No keys and no menus, so that the display offers the browser and nothing else. Popups can be moved and closed. */
export const openboxConfig = `<?xml version="1.0" encoding="UTF-8"?>
<openbox_config xmlns="http://openbox.org/3.4/rc">
  <theme><titleLayout>LC</titleLayout><keepBorder>no</keepBorder><animateIconify>no</animateIconify></theme>
  <desktops><number>1</number></desktops>
  <placement><policy>Smart</policy><center>yes</center></placement>
  <keyboard/>
  <mouse>
    ${click('Client', 'Press', 'Focus', 'Raise')}
    ${click('Titlebar', 'Drag', 'Move')}
    ${click('Close', 'Click', 'Close')}
  </mouse>
  <applications>
    <application role="browser"><decor>no</decor><maximized>yes</maximized></application>
  </applications>
</openbox_config>
`;
