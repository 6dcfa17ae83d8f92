import { FORM_KEY_VARIABLE } from '../../domain/dialogs/content';

/**
 * The part of our plugin that keeps a form within reach of its pane. While our hook waits, a line above the prompt names
 * the form. Its key has `needs` end that hook, and Claude Code then shows the form itself. The plugin must not stop
 * waiting on its own: the hook would live on, and take an answer that reaches nobody.
 */
export const FORM_PLUGIN = `const forms = new Set();

function offerForms(on) {
  on('classic.Elicitation', async ($, event, next) => {
    await $.env.set('${FORM_KEY_VARIABLE}', '1');
    try {
      forms.add(event);
      $.ui.invalidate('ui.render');
      return await next(event);
    } finally {
      forms.delete(event);
      $.ui.invalidate('ui.render');
    }
  });
  on('ui.render', { component: 'AbovePrompt' }, ($, event, next) => {
    const [form] = forms;
    if (!form) return next(event);
    const { Box, Button, Text } = $.ui.resolve(event);
    const asks = 'MCP server ' + JSON.stringify(form.mcp_server_name) + ' requests your input. Answer it in needs, or:';
    const onPress = () => callNeeds($, { session_id: form.session_id, opensForms: true });
    const open = Button({ key: 'open', hotkey: '1', plain: true, label: 'Open the form here', onPress });
    return Box({ flexDirection: 'column', children: [Text({ bold: true, children: asks }), open] });
  });
}`;
