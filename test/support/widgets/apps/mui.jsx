import {
  Autocomplete,
  Button,
  Checkbox,
  Dialog,
  DialogActions,
  DialogContent,
  DialogContentText,
  DialogTitle,
  FormControl,
  FormControlLabel,
  InputLabel,
  Menu,
  MenuItem,
  Pagination,
  Radio,
  RadioGroup,
  Rating,
  Select,
  Slider,
  Stack,
  Switch,
  Tab,
  Tabs,
  TextField,
  Typography,
} from '@mui/material';
import { useState } from 'react';
import { createRoot } from 'react-dom/client';

const CITIES = ['Lagos', 'La Paz', 'Lima', 'Lisbon', 'London', 'Oslo'];

function Account() {
  const [state, setState] = useState({
    name: 'Someone',
    plan: 'free',
    city: null,
    terms: false,
    mail: true,
    billing: 'monthly',
    volume: 30,
    stars: 0,
    page: 1,
    tab: 0,
    saved: false,
  });
  const [anchor, setAnchor] = useState(null);
  const [asking, setAsking] = useState(false);
  const set = (key) => (_, value) => setState((old) => ({ ...old, [key]: value }));
  const setFromTarget = (key) => (event) => set(key)(event, event.target.value);
  window.state = () => state;

  const profile = (
    <Stack spacing={2} role="tabpanel" aria-labelledby="profile">
      <TextField
        label="Name"
        required
        helperText="As on your card"
        value={state.name}
        onChange={setFromTarget('name')}
      />
      <FormControl>
        <InputLabel id="plan">Plan</InputLabel>
        <Select labelId="plan" label="Plan" value={state.plan} onChange={setFromTarget('plan')}>
          <MenuItem value="free">Free</MenuItem>
          <MenuItem value="team">Team</MenuItem>
          <MenuItem value="firm">Enterprise</MenuItem>
        </Select>
      </FormControl>
      <Autocomplete
        options={CITIES}
        value={state.city}
        onChange={set('city')}
        renderInput={(params) => <TextField {...params} label="City" />}
      />
      <RadioGroup row aria-label="Billing" value={state.billing} onChange={set('billing')}>
        <FormControlLabel value="monthly" control={<Radio />} label="Monthly" />
        <FormControlLabel value="yearly" control={<Radio />} label="Yearly" />
      </RadioGroup>
      <FormControlLabel
        control={<Checkbox checked={state.terms} onChange={set('terms')} />}
        label="I accept the terms"
      />
    </Stack>
  );
  const alerts = (
    <Stack spacing={2} role="tabpanel" aria-labelledby="alerts">
      <FormControlLabel control={<Switch checked={state.mail} onChange={set('mail')} />} label="Send me mail" />
      <Slider aria-label="Volume" step={10} marks value={state.volume} onChange={set('volume')} />
      <Rating name="stars" value={state.stars} onChange={set('stars')} sx={{ alignSelf: 'start' }} />
      <Pagination count={4} page={state.page} onChange={set('page')} />
    </Stack>
  );
  return (
    <Stack spacing={2} sx={{ width: 480, m: 2 }}>
      <Typography variant="h4" component="h1">
        Account
      </Typography>
      <Tabs value={state.tab} onChange={set('tab')} aria-label="Sections">
        <Tab id="profile" label="Profile" />
        <Tab id="alerts" label="Alerts" />
      </Tabs>
      {state.tab === 0 ? profile : alerts}
      <Button
        aria-haspopup="true"
        aria-expanded={anchor ? 'true' : undefined}
        onClick={(event) => setAnchor(event.currentTarget)}
      >
        Actions
      </Button>
      <Menu anchorEl={anchor} open={anchor !== null} onClose={() => setAnchor(null)}>
        <MenuItem disabled>Export</MenuItem>
        <MenuItem
          onClick={() => {
            setAnchor(null);
            setAsking(true);
          }}
        >
          Save
        </MenuItem>
      </Menu>
      <Dialog open={asking} onClose={() => setAsking(false)}>
        <DialogTitle>Save the changes?</DialogTitle>
        <DialogContent>
          <DialogContentText>They apply at once.</DialogContentText>
        </DialogContent>
        <DialogActions>
          <Button onClick={() => setAsking(false)}>Cancel</Button>
          <Button
            onClick={(event) => {
              set('saved')(event, true);
              setAsking(false);
            }}
          >
            Confirm
          </Button>
        </DialogActions>
      </Dialog>
    </Stack>
  );
}

createRoot(document.getElementById('app')).render(<Account />);
