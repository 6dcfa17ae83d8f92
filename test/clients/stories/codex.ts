import { protocolStory } from './claude';

export default protocolStory('request_user_input');
