import { probes } from './probe.js';

probes('forms', {
  'values and their defaults': [
    '<form><input id=t value=a><input id=n type=number value=x><input id=r type=range><input id=c type=checkbox><textarea>\na\r\nb</textarea><input id=d type=date><output>o</output></form>',
    () => {
      const t = $('#t');
      t.setAttribute('value', 'b');
      log(t.value);
      t.value = 'c\nd';
      t.defaultValue = 'e';
      log(t.value, t.selectionStart, $('#n').value, $('#r').value, $('#c').value, $('textarea').value);
      $('textarea').value = 5;
      $('#c').checked = true;
      $('output').value = 'p';
      $('#d').valueAsNumber = 864e5;
      $('#n').stepUp(2);
      log($('textarea').value, $('#d').value, $('#d').valueAsDate, $('#n').valueAsNumber);
      t.setRangeText('XY', 0, 1, 'end');
      log(t.value, t.selectionEnd, $('#n').selectionStart);
      $('form').reset();
      log(t.value, $('#c').checked, $('textarea').value, $('output').value);
    },
  ],
  selects: [
    '<select id=s><option disabled>x<optgroup><option> a  b </optgroup><option value=c>C</select><select id=m multiple><option selected>1<option>2<option selected>3</select>',
    () => {
      const s = $('#s');
      log(s.value, s.selectedIndex, s.length, s[2].text, s.type, s.options[1].index);
      s.value = 'none';
      log(s.value, s.selectedIndex);
      s.options[2].selected = true;
      s.add(new Option('n'), 0);
      log(s.value, s.selectedIndex);
      s.add(new Option('new', 'new', false, true), 0);
      log(s.value);
      s.remove(0);
      s.value = 'c';
      s.remove(3);
      log(s.value);
      s.options[0] = new Option('z', 'z', false, true);
      log(s.value);
      s.options.length = 0;
      log(s.selectedIndex, s.innerHTML);
      s.innerHTML = '<option>p<option selected>q<option selected>r';
      log(s.value);
      s.firstChild.setAttribute('selected', '');
      log(s.value);
      log(
        [...$('#m').selectedOptions].map((option) => option.value),
        $('#m').value,
      );
    },
  ],
  'controls by name': [
    '<form id=f name=n><input name=title value=t><input name=action><input type=radio name=r value=1><input type=radio name=r value=2 checked><input type=image name=i><label>x<input id=k></label></form><input id=out form=f name=o>',
    () => {
      const form = document.forms.n;
      log(
        form.title.value,
        form.action,
        form.r.value,
        form.r.length,
        form.elements.o,
        form[0].name,
        form.length,
        form.k.labels.length,
        $('#out').form === form,
        document.n === form,
        form.nothing,
      );
      form.r.value = '1';
      log(form.elements.namedItem('r')[0].checked, form.r[1].checked, 'r' in form, $('label').control);
    },
  ],
  'the entry list': [
    '<form><input name=a value=1><input name=a value=2 disabled><input type=checkbox name=c checked><select name=s multiple><option selected>x<option selected disabled>y</select><input type=file name=f><fieldset disabled><input name=z></fieldset><button name=b value=v></button></form>',
    () => {
      $('form').addEventListener('formdata', (event) => event.formData.append('added', 1));
      const data = new FormData($('form'), $('button'));
      log([...data.keys()], data.get('f').name, new FormData($('form')).has('b'));
      data.set('c', new Blob(['x']));
      data.delete('f');
      log(data.get('c').name, `${new URLSearchParams(data)}`);
    },
  ],
  validation: [
    '<form onsubmit="log(`sent`); return false"><input required><input type=email value=a><input pattern="a|b" value=ab><input type=number min=2 step=2 value=5><input type=url value="/x"><select required><option value="">-</select><input type=radio name=r required><input type=date max=2020-01-01 value=2021-01-01><input required readonly></form>',
    () => {
      for (const control of $('form')) {
        const flags = [];
        for (const flag in control.validity) if (control.validity[flag]) flags.push(flag);
        log(flags, control.willValidate, control.type === 'date' || control.validationMessage);
      }
      let count = 0;
      $('form').addEventListener('invalid', () => count++, true);
      $('form').requestSubmit();
      log(count, document.activeElement === $('input'), $('form').matches(':invalid'));
      $('input').setCustomValidity('own');
      log($('input').validationMessage);
      $('form').noValidate = true;
      $('form').requestSubmit();
    },
  ],
  'custom controls': [
    '<form><x-c name=c></x-c></form>',
    () => {
      customElements.define(
        'x-c',
        class extends HTMLElement {
          static formAssociated = true;
          internals = this.attachInternals();
          formResetCallback() {
            log('reset');
          }
        },
      );
      const { internals } = $('x-c');
      internals.setFormValue('v');
      internals.setValidity({ valueMissing: true }, 'm');
      internals.states.add('on');
      log(
        [...new FormData($('form'))],
        internals.form,
        $('form').checkValidity(),
        internals.validationMessage,
        $('x-c').matches(':state(on)'),
      );
      $('form').reset();
    },
  ],
});
