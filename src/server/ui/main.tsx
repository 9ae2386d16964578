import 'uplot/dist/uPlot.min.css';
import './styles/base.css';
import './styles/layout.css';
import './styles/lists.css';
import './styles/overview.css';
import './styles/page.css';
import './styles/control.css';
import './styles/teach.css';
import './styles/download.css';
import { render } from 'preact';
import { App } from './app.tsx';

render(<App />, document.body);
