import { AllCommunityModule, createGrid, ModuleRegistry } from 'ag-grid-community';

ModuleRegistry.registerModules([AllCommunityModule]);

const CITIES = ['Lima', 'Oslo', 'Lagos', 'Kyoto', 'Quito'];
const rowData = Array.from({ length: 10_000 }, (_, index) => ({
  order: `Order ${10_000 + index}`,
  city: CITIES[index % CITIES.length],
  total: (index * 7919) % 10_000,
}));
const shipped = [];

/** Keeps its button when the grid gives it another row's data, as the grid's guide advises. */
class ShipButton {
  init(params) {
    this.button = Object.assign(document.createElement('button'), { textContent: 'Ship' });
    this.button.addEventListener('click', () => shipped.push(this.order));
    this.refresh(params);
  }
  getGui() {
    return this.button;
  }
  refresh({ data }) {
    this.order = data.order;
    return true;
  }
}

const app = document.getElementById('app');
app.style.cssText = 'width: 900px; height: 420px';
const grid = createGrid(app, {
  rowData,
  rowSelection: { mode: 'multiRow' },
  columnDefs: [
    { field: 'order', filter: true, floatingFilter: true },
    { field: 'city', filter: true, editable: true },
    { field: 'total' },
    { headerName: 'Action', cellRenderer: ShipButton, sortable: false },
  ],
});

window.state = () => ({
  shipped,
  shown: grid.getDisplayedRowCount(),
  first: grid.getDisplayedRowAtIndex(0)?.data,
  selected: grid.getSelectedRows(),
});
