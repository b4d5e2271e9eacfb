import ElementPlus, { ElMessage, ElMessageBox } from 'element-plus';
import 'element-plus/dist/index.css';
import { createApp, reactive, ref } from 'vue/dist/vue.esm-bundler.js';

const template = `
  <el-form ref="element" :model="form" label-width="auto" style="max-width: 600px">
    <el-form-item label="Event" prop="name" :rules="{ required: true, message: 'Give it a name' }">
      <el-input v-model="form.name" clearable />
    </el-form-item>
    <el-form-item label="Zone">
      <el-select v-model="form.zone" placeholder="Pick a zone">
        <el-option v-for="zone in ['North', 'South', 'West']" :key="zone" :label="zone" :value="zone" />
      </el-select>
    </el-form-item>
    <el-form-item label="Day">
      <el-date-picker v-model="form.day" value-format="YYYY-MM-DD" :default-value="new Date(2030, 4, 1)" />
    </el-form-item>
    <el-form-item label="Venue"><el-cascader v-model="form.venue" :options="venues" /></el-form-item>
    <el-form-item label="Seats"><el-input-number v-model="form.seats" :min="1" :max="10" /></el-form-item>
    <el-form-item label="Catering"><el-switch v-model="form.catering" /></el-form-item>
    <el-form-item label="Extras">
      <el-checkbox-group v-model="form.extras">
        <el-checkbox value="stream">Live stream</el-checkbox>
        <el-checkbox value="photos">Photos</el-checkbox>
      </el-checkbox-group>
    </el-form-item>
    <el-form-item label="Guests">
      <el-tree :data="teams" show-checkbox node-key="label" @check="(_, { checkedKeys }) => (form.guests = checkedKeys)" />
    </el-form-item>
    <el-form-item><el-button type="primary" @click="create">Create</el-button></el-form-item>
  </el-form>`;

const branch = (label, ...leaves) => ({
  label,
  value: label,
  children: leaves.map((leaf) => ({ label: leaf, value: leaf })),
});

function setup() {
  const form = reactive({
    name: '',
    zone: '',
    day: '',
    venue: [],
    seats: 1,
    catering: false,
    extras: [],
    guests: [],
    code: '',
  });
  const element = ref();
  window.state = () => JSON.parse(JSON.stringify(form));
  async function create() {
    if (!(await element.value.validate(() => {}))) return;
    form.code = (await ElMessageBox.prompt('Enter your booking code', 'Confirm')).value;
    ElMessage.success('Event created');
  }
  const venues = [branch('Peru', 'Lima', 'Cusco'), branch('Norway', 'Oslo', 'Bergen')];
  const teams = [branch('Sales', 'Ann', 'Bo'), branch('Support', 'Cy', 'Di')];
  return { form, element, create, venues, teams };
}

createApp({ template, setup }).use(ElementPlus).mount('#app');
