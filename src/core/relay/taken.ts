/** The notification that the supervisor has begun a call. A relay may send any other call again to the next supervisor. */
export const TAKEN = 'pillion/taken';
