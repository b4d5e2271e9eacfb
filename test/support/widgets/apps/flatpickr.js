import flatpickr from 'flatpickr';
import 'flatpickr/dist/flatpickr.css';

document.getElementById('app').innerHTML = `
  <p><label>Arrival <input id="arrival"></label></p>
  <p><label>Stay <input id="stay"></label></p>`;
const pickers = [
  flatpickr('#arrival', { enableTime: true, time_24hr: true, defaultDate: '2030-05-10 12:00' }),
  flatpickr('#stay', { mode: 'range', minDate: '2030-05-08', maxDate: '2030-05-28' }),
];
window.state = () => pickers.map(({ input }) => input.value);
