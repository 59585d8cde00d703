import { analyse, type Question } from "./analysis.js";

self.onmessage = ({ data }: MessageEvent<Question>): void => self.postMessage(analyse(data));
